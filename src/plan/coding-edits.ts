import { msg } from "../base/messages";
import type { AttachedDocument } from "./background";
import type { CodingSettings } from "./coding";
import { withDocuments } from "./documents";
import { byUser, type Edit, setSubtaskOp } from "./edits";
import { forEachOf } from "./for-each";
import { applyOps, type Op } from "./ops";
import { omitUndefined } from "./records";
import type { Plan, Subtask } from "./schema";
import { taskFileLinks } from "./task-links";
import { subtasksBeforeTestsPass, writesTests } from "./tests-first";

/** Whether `assignToAgent` would take it. Only a model can do the rows of a table. */
export function isUnassigned(subtask: Subtask): boolean {
  return subtask.assignee === undefined && !forEachOf(subtask);
}

/**
 * Makes `agent` the plan's, and gives it the subtasks that have no assignee. One that writes tests before their code gets
 * no check, and the check may fail for those that write that code, until the last. The delivery still checks the whole.
 */
export function assignToAgent(agent: string): Edit {
  return (plan) => {
    const links = taskFileLinks(plan, isUnassigned);
    const linked = applyOps(plan, links).plan;
    const unassigned = linked.subtasks.filter(isUnassigned);
    const early = unassigned.length > 0 ? subtasksBeforeTestsPass(linked) : undefined;
    const ops = unassigned.map((subtask) => {
      const isEarly = early?.has(subtask) && subtask.check === undefined;
      const leave = writesTests(subtask) ? { check: "" } : { checkMayFail: true };
      return setSubtaskOp(subtask.id, { assignee: "agent", ...(isEarly && leave) });
    });
    return byUser(msg("Assign to a coding agent"), [...settingsOps(plan, { agent }), ...links, ...ops]);
  };
}

/** A setting that is undefined stays as it is, and an empty one is removed. */
export function reviseCodingSettings(settings: CodingSettings): Edit {
  return (plan) => byUser(msg("Set up the work in a repository"), settingsOps(plan, settings));
}

function settingsOps({ settings = {} }: Plan, given: CodingSettings): Op[] {
  const changed = Object.entries(omitUndefined(given)).filter(([name, text]) => (settings[name] ?? "") !== text);
  const revised = { ...settings };
  for (const [name, text] of changed) {
    if (text) revised[name] = text;
    else delete revised[name];
  }
  return changed.length > 0 ? [{ type: "set-plan", fields: { settings: revised } }] : [];
}

/** Attaches the documents beside a task file, each in place of an earlier version with its name. */
export function attachTaskDocuments(documents: readonly AttachedDocument[]): Edit {
  return ({ attachedDocuments = [] }) => {
    const updated = attachedDocuments.map((old) => documents.find(({ name }) => name === old.name) ?? old);
    const all = withDocuments(updated, documents);
    const isSame = JSON.stringify(all) === JSON.stringify(attachedDocuments);
    return byUser(msg("Attach the spec"), isSame ? [] : [{ type: "set-plan", fields: { attachedDocuments: all } }]);
  };
}
