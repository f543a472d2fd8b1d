import { prefixRefusal, Refusal } from "../base/refusal";
import { quote } from "../base/text";
import { asInputText, blankPageWarnings, documentsAndInputsOf } from "../plan/documents";
import { forEachOf } from "../plan/for-each";
import type { Plan } from "../plan/schema";
import { isTemplate, readyToRun, titleOfPlaceholder, unfilledPlaceholders, variablesOf } from "../plan/template";
import { variableKey } from "../plan/variables";
import { displayName, type PlanSource } from "./plan-files";
import { readDocumentFile } from "./read-document-file";
import { printStatus } from "./terminal";

/** Fills the plan with the `--input` values. Invalid values are refused before any model call. */
export async function withInputs(plan: Plan, source: PlanSource, flags?: readonly string[]): Promise<Plan> {
  const ready = fillInputs(plan, await readInputs(source, flags));
  warnAboutInputs(plan, ready);
  return ready;
}

export async function readInputs(source: PlanSource, flags: readonly string[] = []): Promise<Map<string, string>> {
  const values = new Map<string, string>();
  let piped = source === "-" ? "the plan" : undefined;
  for (const flag of flags) {
    const [, name = "", value = ""] = /^([^=]+)=(.*)$/s.exec(flag) ?? [];
    if (!name) throw new Refusal(`--input takes NAME=TEXT or NAME=@FILE, and was given ${quote(flag)}.`);
    if (values.has(name)) throw new Refusal(`--input gives ${quote(name)} twice.`);
    if (value === "@-") {
      if (piped) throw new Refusal(`Standard input cannot hold both ${piped} and ${quote(name)}. Put one in a file.`);
      piped = quote(name);
    }
    values.set(name, await readInputValue(name, value));
  }
  return values;
}

/** `ready` is `plan` with its inputs filled. */
export function warnAboutInputs(plan: Plan, ready: Plan): void {
  const consumed = plan.subtasks.flatMap((subtask) => [subtask.consumes ?? [], forEachOf(subtask)?.of ?? []].flat());
  const used = new Set([...variablesOf(plan), ...consumed].map(variableKey));
  for (const [name, text] of Object.entries(ready.inputs ?? {})) {
    const isGiven = text !== plan.inputs?.[name];
    if (isGiven && !used.has(variableKey(name)))
      printStatus(`No subtask consumes the input ${quote(name)}, so no model will see it.`);
  }
  for (const placeholder of unfilledPlaceholders(ready, new Map())) {
    if (placeholder.input && used.has(variableKey(placeholder.name)))
      printStatus(`Running with ${titleOfPlaceholder(placeholder)} empty. Give it with --input.`);
  }
  for (const warning of blankPageWarnings(documentsAndInputsOf(ready))) printStatus(warning);
}

export function fillInputs(plan: Plan, values: ReadonlyMap<string, string>): Plan {
  try {
    return readyToRun(plan, values);
  } catch (cause) {
    const [first] = unfilledPlaceholders(plan, values);
    if (!(cause instanceof Refusal) || !first) throw cause;
    const flag = `${first.name}=${first.input ? "@FILE" : "TEXT"}`;
    const advice = `Give each as in --input ${/^[\w=@.-]+$/.test(flag) ? flag : `"${flag}"`}.`;
    const otherwise = first.input || isTemplate(plan) ? "" : " Braces that are just text go in backticks.";
    throw new Refusal(`${cause.message}\n${advice}${otherwise}`, { cause });
  }
}

async function readInputValue(name: string, value: string): Promise<string> {
  if (!value.startsWith("@")) return value;
  const file = value.slice(1);
  if (file.startsWith("@")) return file;
  try {
    return asInputText(await readDocumentFile(file));
  } catch (cause) {
    throw prefixRefusal(`Cannot read ${displayName(file)} for the input ${quote(name)}.`, cause);
  }
}
