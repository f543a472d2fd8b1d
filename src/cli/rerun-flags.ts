import { english } from "../base/format-message";
import { atMost } from "../base/messages";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import type { UnattendedRun } from "../engine/scheduler/run-to-end";
import { graphOf } from "../plan/graph";
import type { Plan, Subtask } from "../plan/schema";
import { isManual } from "../plan/subtask-kind";
import { stripControls } from "./terminal";

export interface RerunFlags {
  upTo?: string[];
  redo?: string[];
  feedback?: string;
  fresh?: boolean;
}

/** Parses `--up-to`, `--redo` and `--feedback`. Throws a `Refusal` if they do not fit the plan or each other. */
export function parseRerunFlags(
  plan: Plan,
  { upTo, redo, feedback }: RerunFlags,
): Pick<UnattendedRun, "upTo" | "again"> {
  if (feedback !== undefined && !redo) throw new Refusal("--feedback needs --redo, to say which subtask it is for.");
  const ends = upTo?.map((id) => requireSubtask(plan, id, "--up-to"));
  for (const subtask of redo?.map((id) => requireSubtask(plan, id, "--redo")) ?? []) {
    const id = quote(subtask.id);
    if (isManual(subtask)) throw new Refusal(`--redo cannot do ${id} again: it is assigned to a person.`);
    if (ends && !ends.some((end) => end === subtask || graphOf(plan).upstreamOf(end.id).has(subtask))) {
      throw new Refusal(`The run would end before --redo ${id}. Add it with --up-to, or leave --up-to out.`);
    }
  }
  // Add the redone subtasks to `upTo`, or a subtask upstream of a pinned outcome would be skipped.
  return { upTo: upTo && [...new Set([...upTo, ...(redo ?? [])])], again: redo && { ids: redo, feedback } };
}

function requireSubtask(plan: Plan, id: string, flag: string): Subtask {
  const subtask = graphOf(plan).get(id);
  if (subtask) return subtask;
  const all = plan.subtasks.map((other) => quote(other.id));
  const choice = all.length > 0 ? english(" The plan has {ids}.", { ids: atMost(all, 10) }) : "";
  throw new Refusal(stripControls(`${flag}: no subtask has the id ${quote(id)}.${choice}`));
}
