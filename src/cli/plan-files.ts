import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { prefixRefusal, Refusal } from "../base/refusal";
import { messageOf } from "../base/text";
import type { PlanState } from "../engine/journal/state";
import { describeParts, type Imported, type ImportOptions, reportOf } from "../formats/import-report";
import { importOwnFormat, isOwnFormat } from "../formats/own-format";
import { planFromJson, writePlanJson } from "../formats/plan-json";
import { listProblems } from "../formats/read-plan";
import { sourceOf } from "../formats/source";
import { readBytes } from "../node/files";
import { GuardedFile } from "../node/guarded-file";
import { currentTagFor } from "../node/task-master-tag";
import type { Plan } from "../plan/schema";
import { planAsInFile, planFile } from "../sharing/plan-file";
import type { Output } from "./output";
import { keyIn } from "./plan-key";
import { ProgressJournal } from "./progress-journal";
import { withProgress } from "./progress-records";
import { printStatus, writeStdout } from "./terminal";

/** A file's path, "-" for standard input, or what was given as `--plan`. */
export type PlanSource = string | { key: string };

export function displayName(file: PlanSource): string {
  if (typeof file !== "string") return `plan ${keyIn(file.key)}`;
  return file === "-" ? "standard input" : file;
}

/** Reads a plan in any format. For another tool's format, prints the import report on standard error. */
export async function readPlanFile(
  file: string,
  { from, part }: ImportOptions = {},
): Promise<Imported & { bytes: Uint8Array<ArrayBuffer>; hasJournal?: boolean }> {
  try {
    const bytes = await readBytes(file);
    const options = { from, part, fileName: file === "-" ? undefined : basename(file) };
    const source = sourceOf(bytes, options);
    if (isOwnFormat(source, options)) {
      const imported = importOwnFormat(source, randomUUID);
      const later = file === "-" ? undefined : await withJournal(file, imported.plan);
      if (later) printStatus(`${file}.journal has later results, from a run that was killed or is still going.`);
      return { ...imported, plan: later ?? imported.plan, bytes, hasJournal: later !== undefined };
    }
    const currentTag = file === "-" ? undefined : await currentTagFor(file);
    const { importSource } = await import("../formats/import-plan");
    const imported = importSource(source, randomUUID, { ...options, currentTag });
    const { summary, order, parts, leftOut } = reportOf(imported);
    printStatus(`${summary} ${order}`);
    if (parts) printStatus(`${describeParts(parts)} Choose one with planvas convert --part.`);
    for (const sentence of leftOut) printStatus(`Left out: ${sentence}`);
    return { ...imported, bytes };
  } catch (cause) {
    throw prefixRefusal(`Cannot read ${displayName(file)}.`, cause);
  }
}

/** A plan that a command has read. One from the library also has its `state`, which knows more than a file holds. */
type ReadPlan = Pick<Imported, "plan" | "repairs"> & { format?: Imported["format"]; state?: PlanState };

export async function readPlanFrom(source: PlanSource, options?: ImportOptions): Promise<ReadPlan> {
  if (typeof source === "string") return readPlanFile(source, options);
  return { ...(await (await import("./library-plans")).readLibraryPlan(source.key)), repairs: [] };
}

/** The plan with the progress in the journal beside its file. Undefined if there is none. */
export async function withJournal(file: string, plan: Plan): Promise<Plan | undefined> {
  const records = new ProgressJournal(await GuardedFile.pathOf(file)).recordsFor(plan);
  // Read it back as a file, since a journal can be damaged or edited like one.
  return records.length > 0 ? planFromJson(withProgress(plan, records), randomUUID) : undefined;
}

/** Refuses a plan that needs repairs. `verb` names the command in the message. */
export async function readValidPlan(source: PlanSource, verb: string): Promise<ReadPlan> {
  const read = await readPlanFrom(source);
  const { repairs } = read;
  if (repairs.length === 0) return read;
  throw new Refusal(
    `Cannot ${verb} ${displayName(source)}.\n${listProblems(repairs)}\nEdit it, or repair it with planvas convert.`,
  );
}

/** Writes a plan, falling back to standard output so that paid work is not lost. */
export async function writePlanOrPrint(plan: Plan, output: Output): Promise<void> {
  const print = () => writeStdout(writePlanJson(planAsInFile(plan)));
  if (!output.isFile) return void (await print());
  try {
    await output.write(planFile(plan));
  } catch (cause) {
    await print();
    throw new Refusal(`${messageOf(cause)} The plan went to standard output instead.`, { cause });
  }
}
