import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import { setSubtaskOp } from "../../plan/edits";
import { forEachOf } from "../../plan/for-each";
import { graphOf } from "../../plan/graph";
import { applyOps, type Op } from "../../plan/ops";
import { locate, type Passage, type Rewrite } from "../../plan/passage";
import { type Plan, titleOf } from "../../plan/schema";
import { answerFingerprint } from "../journal/fingerprint";
import { answerOf, answerWriter } from "./answer";
import { editedSection, withRejoin } from "./joined-answer";

/** The outcome or the answer that a passage is in, if it is still there. */
export function sourceOf(plan: Plan, { subtask: id }: Pick<Passage, "subtask">): string | undefined {
  if (id === undefined) return answerOf(plan);
  const subtask = graphOf(plan).get(id);
  return subtask?.state === "DONE" ? subtask.outcome : undefined;
}

/** The ops that replace these passages and nothing else. Throws a `Refusal` if one of them is gone. */
export function rewriteOps(plan: Plan, rewrites: readonly Rewrite[] = []): Op[] {
  if (rewrites.length === 0) return [];
  const ops: Op[] = [];
  // Last first, so that no replacement moves another. The answer goes before the outcomes, which may make it stale.
  const inOutcome = ({ subtask }: Rewrite) => Number(subtask !== undefined);
  for (const rewrite of rewrites.toSorted((a, b) => inOutcome(a) - inOutcome(b) || b.from - a.from)) {
    ops.push(...opsFor(applyOps(plan, ops).plan, rewrite));
  }
  const table = plan.subtasks.find(
    (subtask) => forEachOf(subtask) && ops.some((op) => "id" in op && op.id === subtask.id),
  );
  if (table)
    throw new Refusal(
      msg("The table of {name} is built from its rows. Change its description instead.", {
        name: quote(titleOf(table)),
      }),
    );
  return ops;
}

function opsFor(plan: Plan, rewrite: Rewrite): Op[] {
  const { subtask, text, replacement } = rewrite;
  const source = sourceOf(plan, rewrite) ?? "";
  const from = locate(source, rewrite);
  if (from === undefined)
    throw new Refusal(msg("It no longer fits. The passage {passage} has changed.", { passage: quote(text) }));
  const rewritten = source.slice(0, from) + replacement + source.slice(from + text.length);
  if (subtask !== undefined) return withRejoin(plan, [setSubtaskOp(subtask, { outcome: rewritten })]);
  const section = editedSection(plan, rewritten);
  if (section) return withRejoin(plan, [setSubtaskOp(section.id, { outcome: section.outcome })]);

  // The answer is stored on the plan or on its last subtask, and these must then still agree.
  const ops: Op[] = [];
  const writer = answerWriter(plan);
  if (writer?.outcome && source.endsWith(writer.outcome)) {
    const label = source.slice(0, -writer.outcome.length);
    const outcome = rewritten.startsWith(label) ? rewritten.slice(label.length) : rewritten;
    ops.push(setSubtaskOp(writer.id, { outcome }));
  }
  const after = applyOps(plan, ops).plan;
  if (answerOf(after) === rewritten) return ops;
  return [...ops, { type: "set-plan", fields: { outcome: rewritten, fingerprint: answerFingerprint(after) } }];
}
