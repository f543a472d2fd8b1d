import { utf8ToBytes } from "@noble/hashes/utils.js";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { excerpt } from "../base/text";
import { extractSubtasks } from "../plan/copies";
import { checkByteLimit, checkCountLimit } from "../plan/limits";
import type { Repair } from "../plan/repair-graph";
import type { Plan, Subtask } from "../plan/schema";
import { pastedLines } from "./pasted-lines";
import { writePlanJson } from "./plan-json";
import { readPlan } from "./read-plan";

const MAX_NAME_LENGTH = 120;
const JSON_START = /^(?:```\w*\s*)?\{\s*["/]/;

export interface Pasted {
  /** A valid graph of at least one subtask. */
  subtasks: readonly Subtask[];
  from: "plan" | "lines";
  repairs: readonly Repair[];
}

/** A plan file that holds just these subtasks, so that it can also be saved and imported. */
export function writeClipboardText(plan: Plan, ids: readonly string[]): string {
  return writePlanJson({ id: "copied", name: plan.name, state: "TODO", subtasks: extractSubtasks(plan, ids) });
}

/** Reads a plan file as Import would, and any other text as one subtask a line. */
export function readClipboardText(given: string): Pasted {
  checkByteLimit(given.length);
  const text = given.trim();
  const pasted = JSON_START.test(text) ? fromPlan(text) : fromLines(text);
  if (pasted.subtasks.length === 0) throw new Refusal(msg("It holds no subtasks and no lines of text."));
  return pasted;
}

function fromPlan(text: string): Pasted {
  const { plan, repairs } = readPlan(utf8ToBytes(text), () => "pasted");
  return { subtasks: plan.subtasks, from: "plan", repairs };
}

function fromLines(text: string): Pasted {
  const lines = pastedLines(text);
  const subtasks: Subtask[] = [];
  let group: string[] | undefined;
  for (const [index, { words, detail, isHeading }] of lines.entries()) {
    const name = excerpt(words, MAX_NAME_LENGTH);
    if (isHeading) {
      // A heading with no lines under it becomes a subtask, since an empty group would be lost.
      const titlesLines = lines[index + 1]?.isHeading === false;
      group = titlesLines ? [name] : undefined;
      if (titlesLines) continue;
    }
    const description = [words.length > MAX_NAME_LENGTH && words, detail].filter(Boolean).join("\n\n");
    const extras = { ...(description && { description }), ...(group && { group }) };
    subtasks.push({ id: `line-${index}`, name, dependsOn: [], state: "TODO", ...extras });
    checkCountLimit("subtasks", subtasks.length);
  }
  return { subtasks, from: "lines", repairs: [] };
}
