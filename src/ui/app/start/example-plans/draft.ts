import { answerFingerprint, fingerprintOf } from "../../../../engine/journal/fingerprint";
import { writesAnswer } from "../../../../engine/status/answer";
import { labelledOutcome } from "../../../../plan/sample";
import type { Plan, Subtask } from "../../../../plan/schema";

export type DraftSubtask = Pick<Subtask, "id" | "name"> & Partial<Subtask>;

/** The source form of an example. A subtask with an outcome opens as done, with that outcome marked as a sample. */
export type Draft = Pick<
  Plan,
  "description" | "expectedOutcome" | "summary" | "assumptions" | "inputs" | "attachedDocuments" | "settings"
> & {
  subtasks: DraftSubtask[];
  /** For a plan of sections: what stands before and after them in the answer. */
  frame?: { opening: string; conclusion: string };
};

export function planFrom({ frame, ...draft }: Draft, { id, title }: { id: string; title: string }): Plan {
  const subtasks = draft.subtasks.map((subtask): Subtask => ({ dependsOn: [], state: "TODO", ...subtask }));
  const plan: Plan = { ...draft, id: `example-${id}`, name: title, state: "TODO", subtasks };
  const done = { ...plan, subtasks: subtasks.map((subtask) => (subtask.outcome ? finished(plan, subtask) : subtask)) };
  if (!frame) return done;
  const sections = subtasks.flatMap(({ section, outcome }) => (section ? `## ${section}\n\n${outcome}` : []));
  const outcome = [frame.opening, ...sections, frame.conclusion].join("\n\n");
  const answer: Subtask = { id, name: title, dependsOn: [], state: "DONE", outcome, sampleOutcome: true };
  return { ...done, outcome: labelledOutcome(answer), fingerprint: answerFingerprint(done) };
}

/** Sets the fingerprint that a run would have left, so that an edit makes the subtask stale. */
function finished(plan: Plan, subtask: Subtask): Subtask {
  const fingerprint = fingerprintOf(plan, subtask, writesAnswer(plan, subtask));
  return { ...subtask, state: "DONE", sampleOutcome: true, fingerprint };
}
