import { answerFingerprint, fingerprintOf } from "../../../../engine/journal/fingerprint";
import { writesAnswer } from "../../../../engine/status/answer";
import { SAMPLE_LABEL } from "../../../../plan/sample";
import type { Plan, Subtask } from "../../../../plan/schema";

export type DraftSubtask = Pick<Subtask, "id" | "name"> & Partial<Subtask>;

/** The source form of an example. A subtask with an outcome opens as done, with that outcome marked as a sample. */
export type Draft = Pick<
  Plan,
  "description" | "expectedOutcome" | "summary" | "assumptions" | "inputs" | "attachedDocuments"
> & {
  subtasks: DraftSubtask[];
  /** For a plan of sections: the joined answer, which also gives each section its outcome. */
  loadAnswer?(): Promise<string>;
};

export function planFrom(
  { loadAnswer: _, ...draft }: Draft,
  { id, title }: { id: string; title: string },
  answer?: string,
): Plan {
  const subtasks = draft.subtasks.map(
    (subtask): Subtask => ({ dependsOn: [], state: "TODO", ...subtask, ...sectionIn(answer, subtask) }),
  );
  const plan: Plan = { ...draft, id: `example-${id}`, name: title, state: "TODO", subtasks };
  const done = { ...plan, subtasks: subtasks.map((subtask) => (subtask.outcome ? finished(plan, subtask) : subtask)) };
  return answer
    ? { ...done, outcome: `${SAMPLE_LABEL}\n\n${answer.trim()}`, fingerprint: answerFingerprint(done) }
    : done;
}

function sectionIn(answer: string | undefined, { section }: DraftSubtask): Pick<Subtask, "outcome"> {
  const outcome = answer?.split(`\n## ${section}\n`)[1]?.split("\n## ")[0]?.trim();
  return outcome ? { outcome } : {};
}

/** Sets the fingerprint that a run would have left, so that an edit makes the subtask stale. */
function finished(plan: Plan, subtask: Subtask): Subtask {
  const fingerprint = fingerprintOf(plan, subtask, writesAnswer(plan, subtask));
  return { ...subtask, state: "DONE", sampleOutcome: true, fingerprint };
}
