import { randomUUID } from "node:crypto";
import { realpath } from "node:fs/promises";
import { basename } from "node:path";
import { prefixRefusal, Refusal } from "../base/refusal";
import { feedbackIn, formatReviewAnswer } from "../external/review/message";
import type { ReviewAnswer } from "../external/review/review";
import type { Submission } from "../external/review/versions";
import { readAnyMarkdown } from "../formats/any-markdown";
import { csv } from "../formats/csv";
import type { Source } from "../formats/format";
import { TEXT_FORMATS } from "../formats/format-list";
import { importSource } from "../formats/import-plan";
import { writePlanJson } from "../formats/plan-json";
import { describeRepair } from "../formats/read-plan";
import { sourceOf } from "../formats/source";
import { readBytes } from "../node/files";
import type { Plan } from "../plan/schema";
import { exportedPlan } from "../sharing/exported-plan";
import { planFile } from "../sharing/plan-file";
import type { EditorFlags } from "./host-editor";
import { readLibraryPlan } from "./library-plans";
import { Output, type OutputFlag } from "./output";
import { displayName, type PlanSource } from "./plan-files";
import { printAnswer, requestReview, submissionOf } from "./request-review";
import { EXIT, printStatus } from "./terminal";

export async function reviewCommand(from: PlanSource, flags: EditorFlags & OutputFlag): Promise<number> {
  const output = await Output.open(flags);
  const key = randomUUID();
  const { submission, source } =
    typeof from === "string" ? await fromFile(from, key) : await fromLibrary(from.key, key);
  const deliver = async (answer: ReviewAnswer) => {
    const json = writePlanJson(exportedPlan(withNotes(answer)));
    await (output.isFile ? output.write(json) : printAnswer(json));
    printStatus(formatReviewAnswer(answer));
    return answer.verdict === "approved";
  };
  // The calling agent is unknown, so the page calls it "The agent".
  const request = { agent: "", takesEdits: true, submission, key, source, deliver, project: process.cwd() };
  const approved = await requestReview(request, flags);
  output.refuseIfDiverted();
  return approved ? EXIT.done : EXIT.notDone;
}

async function fromFile(file: string, key: string) {
  try {
    const submission = parseSubmission(await readBytes(file), key, file === "-" ? undefined : basename(file));
    return { submission, source: `file ${file === "-" ? file : await realpath(file).catch(() => file)}` };
  } catch (cause) {
    throw prefixRefusal(`Cannot read ${displayName(file)}.`, cause);
  }
}

async function fromLibrary(given: string, key: string) {
  const stored = await readLibraryPlan(given);
  printStatus("You review a copy. The plan in the library stays as it is.");
  return { submission: parseSubmission(Buffer.concat(planFile(stored.plan)), key), source: `plan ${stored.key}` };
}

/** Accepts any Markdown, since a person will read it. Other formats must parse. */
function parseSubmission(bytes: Uint8Array, key: string, fileName?: string): Submission {
  const source = sourceOf(bytes, {});
  if (source.text.includes("\0")) throw new Refusal("It is not text.");
  const isData = source.json !== undefined || csv.recognises(source) || isBareDiagram(source);
  const imported = isData
    ? importSource(source, () => key, { fileName })
    : readAnyMarkdown(source.text, () => key, fileName);
  for (const repair of imported.repairs) printStatus(`Repaired: ${describeRepair(repair)}`);
  return submissionOf(imported, source.text, !isData);
}

/** A fenced diagram is only an illustration inside a Markdown plan. */
function isBareDiagram(source: Source): boolean {
  const mermaid = TEXT_FORMATS.find(({ name }) => name === "mermaid");
  return !/^\s*(?:```|~~~)/m.test(source.text) && mermaid?.recognises(source) === true;
}

/** An agent that reads only standard output must get the feedback too. */
function withNotes(answer: ReviewAnswer): Plan {
  const { plan } = answer;
  const feedback = feedbackIn(answer);
  return feedback.length > 0 ? { ...plan, notes: [plan.notes ?? [], feedback].flat() } : plan;
}
