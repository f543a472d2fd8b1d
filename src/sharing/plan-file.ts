import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { planJsonWriter } from "../formats/plan-json";
import { LIMITS, megabytes } from "../plan/limits";
import { without } from "../plan/records";
import type { Plan } from "../plan/schema";
import { exportedPlan } from "./exported-plan";

const encode = (text: string) => new TextEncoder().encode(text);
const piecesOf = planJsonWriter(encode);

/** Fields that can be dropped to save space: a resumed run only has to pay for the call again. */
const REPEATABLE = ["draftOutcome", "rejectedReply", "notesSoFar", "itemResults"];

const sizeOf = (pieces: readonly Uint8Array[]) => pieces.reduce((sum, { length }) => sum + length, 0);

/** The exported plan and its bytes, with drafts and notes dropped as needed to fit the size limit. */
function fitToLimit(whole: Plan) {
  const plan = exportedPlan(whole);
  const pieces = piecesOf(plan);
  let excess = sizeOf(pieces) - LIMITS.bytes;
  if (excess <= 0) return { plan, pieces };
  const subtasks = plan.subtasks.map((subtask) => {
    if (excess <= 0) return subtask;
    const smaller = without(subtask, REPEATABLE);
    excess -= encode(JSON.stringify(subtask)).length - encode(JSON.stringify(smaller)).length;
    return smaller;
  });
  const shorter = { ...(excess > 0 ? without(plan, REPEATABLE) : plan), subtasks };
  return { plan: shorter, pieces: piecesOf(shorter) };
}

/** The plan exactly as it would be saved to a file. */
export function planAsInFile(plan: Plan): Plan {
  return fitToLimit(plan).plan;
}

export function fitsInFile(plan: Plan): boolean {
  return sizeOf(fitToLimit(plan).pieces) <= LIMITS.bytes;
}

/** The bytes of a plan's file, in chunks. Throws a `Refusal` if the file would be too large to open again. */
export function planFile(plan: Plan): Uint8Array<ArrayBuffer>[] {
  const { pieces } = fitToLimit(plan);
  if (sizeOf(pieces) <= LIMITS.bytes) return pieces;
  throw new Refusal(
    msg(
      "The plan is larger than {limit}, the limit for a plan file, so its file could not be opened again. Shorten or remove outcomes, inputs or documents, or split it into smaller plans.",
      { limit: megabytes(LIMITS.bytes) },
    ),
  );
}
