import { messageFor, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { excerpt, quote } from "../base/text";
import type { Change } from "./change";
import { differingFields } from "./compare-fields";
import { graphOf } from "./graph";
import { addedSubtasks, fieldsEqual, type Op } from "./ops";
import { type Plan, type State, titleOf } from "./schema";

/** The data needed to undo one of the user's changes. */
export interface UndoRecord {
  reason: string;
  inverse: Op[];
  /** The plan right after the change. */
  after: Plan;
}

/** Builds the change that undoes an earlier one. Throws if that would discard later work by a run or another tab. */
export function undoChange(plan: Plan, { reason, inverse, after }: UndoRecord): Change {
  // A subtask that was only moved in the list goes back as it is now, with whatever a run has done to it since.
  const moved = new Map(
    addedSubtasks(inverse).flatMap((was) => {
      const is = graphOf(after).get(was.id);
      const now = graphOf(plan).get(was.id);
      return is && now && differingFields(was, is).length === 0 ? [[was.id, now]] : [];
    }),
  );
  for (const op of inverse) {
    if (op.type === "remove-subtask" && moved.has(op.id)) continue;
    const conflict = conflictWith(op, after, plan, messageFor(reason) ? reason : excerpt(reason, 60));
    if (conflict) throw new Refusal(conflict);
  }
  const ops = inverse.map((op) => {
    const subtask = op.type === "add-subtask" && moved.get(op.subtask.id);
    return subtask ? { ...op, subtask } : notRunning(op);
  });
  return { author: "user", reason, ops };
}

/** Why the edit with that label cannot be undone, if it cannot. */
function conflictWith(op: Op, then: Plan, now: Plan, edit: string): string | undefined {
  if (op.type === "add-subtask") return undefined;
  if (op.type === "set-plan")
    return fieldsEqual(op.fields, then, now)
      ? undefined
      : msg("“{edit}” cannot be taken back: the plan has changed since.", { edit });
  const was = graphOf(then).get(op.id);
  const is = graphOf(now).get(op.id);
  if (!was) return undefined;
  if (!is)
    return msg("“{edit}” cannot be taken back: {name} has been deleted since.", { edit, name: quote(titleOf(was)) });
  const unlessUnchanged = (fields: Parameters<typeof fieldsEqual>[0]) =>
    fieldsEqual(fields, was, is)
      ? undefined
      : msg("“{edit}” cannot be taken back: {name} has changed since.", { edit, name: quote(titleOf(is)) });
  if (op.type === "set-subtask") {
    // Undoing a redo brings back the outcome from before it. The newer one stays among the earlier outcomes.
    const wasRedone = was.state === "TODO" && op.fields.state === "DONE" && op.fields.outcome === (was.outcome ?? "");
    if (wasRedone) return undefined;
    return unlessUnchanged(op.fields);
  }
  if (is.outcome !== was.outcome)
    return msg("“{edit}” cannot be taken back: {name} now has an outcome that would be lost.", {
      edit,
      name: quote(titleOf(is)),
    });
  return unlessUnchanged({ name: null, description: null, expectedOutcome: null });
}

/** Undo does not restart a call that the change aborted, so IN_PROGRESS is restored as TODO. */
function notRunning(op: Op): Op {
  const idle = <Fields extends { state?: State }>(fields: Fields): Fields =>
    fields.state === "IN_PROGRESS" ? { ...fields, state: "TODO" } : fields;
  if (op.type === "add-subtask") return { ...op, subtask: idle(op.subtask) };
  return op.type === "set-subtask" ? { ...op, fields: idle(op.fields) } : op;
}
