import { msg } from "../../../../base/messages";
import { storePlan, withPlan } from "../../../../browser/library";
import { newId } from "../../../../browser/new-id";
import type { CodingGrant } from "../../../../engine/journal/coding/events";
import { approvalHash } from "../../../../engine/journal/fingerprint";
import { approve } from "../../../../engine/scheduler/actions";
import { allowCoding } from "../../../../engine/scheduler/coding-actions";
import { withTrustedAnswer } from "../../../../engine/status/answer";
import type { AttachedDocument } from "../../../../plan/background";
import { assignToAgent, attachTaskDocuments, reviseCodingSettings } from "../../../../plan/coding-edits";
import { resetInProgress } from "../../../../plan/compare-fields";
import { byUser, type Edit, revisePlan } from "../../../../plan/edits";
import { graphOf } from "../../../../plan/graph";
import { applyOps, type Op } from "../../../../plan/ops";
import type { Plan } from "../../../../plan/schema";
import type { Editor } from "../../../editor/editor";
import { navigate, planLink } from "../../../editor/route";
import { copiesToRun } from "./copies-to-run";

/** What the dialog changes in the plan. An empty setting is removed. */
export interface Choices {
  agent: string;
  check: string;
  setup: string;
  assigns: boolean;
  documents: readonly AttachedDocument[];
}

/** With no goal the title stands in for one, so renaming or duplicating the plan would make all the agents' work stale. */
const titleAsGoal: Edit = (plan) => {
  const isSafe = !plan.description && plan.name && !plan.subtasks.some(({ fingerprint }) => fingerprint);
  return revisePlan(isSafe ? { description: plan.name } : {})(plan);
};

/** All the choices as one change, so that one Undo takes them back. */
function editFor({ agent, check, setup, assigns, documents }: Choices): Edit {
  const edits = [reviseCodingSettings({ agent, check, setup }), attachTaskDocuments(documents)];
  if (assigns) edits.push(assignToAgent(agent), titleAsGoal);
  return (plan) => {
    const ops: Op[] = [];
    for (const edit of edits) ops.push(...edit(applyOps(plan, ops).plan).ops);
    return byUser(msg("Set up the work in a repository"), ops);
  };
}

export function planWith(plan: Plan, choices: Choices): Plan {
  return applyOps(plan, editFor(choices)(plan).ops).plan;
}

/** `shown` is the plan that the dialog listed, with the choices made. */
export async function storeGrant(editor: Editor, choices: Choices, shown: Plan, grant: CodingGrant): Promise<void> {
  const { live } = editor;
  const { plan, approvals } = live.state;
  // The settings are a part of each approval, and the user has just approved the new ones.
  const approved = plan.subtasks.filter((subtask) => approvals.get(subtask.id) === approvalHash(plan, subtask));
  await editor.history.apply(editFor(choices));
  const stillApproved = approved.flatMap(({ id }) => graphOf(shown).get(id) ?? []);
  await Promise.all([allowCoding(live, grant), approve(live, shown, stillApproved)]);
}

/** A followed plan mirrors its file, so the run is on a copy. */
export async function runCopy(shown: Plan, grant: CodingGrant): Promise<void> {
  const key = await storePlan(withTrustedAnswer({ ...resetInProgress(shown), id: newId() }), "task-file");
  await withPlan(key, (live) => allowCoding(live, grant));
  copiesToRun.add(key);
  navigate(planLink(key));
}
