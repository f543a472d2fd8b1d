import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import type { AttachedDocument } from "../plan/background";
import { checkDocumentsSize, withDocuments } from "../plan/documents";
import { byUser, type Edit } from "../plan/edits";
import { forEachOf } from "../plan/for-each";
import { LIMITS, megabytes } from "../plan/limits";
import type { Plan } from "../plan/schema";
import { writePlanJson } from "./plan-json";

/**
 * The plan's documents, updated if the file is a new version of one that a `forEach` subtask reads. As a second
 * document, its changes would be ignored, and all of it would go into every row's prompt.
 */
function withNewVersions({ subtasks, attachedDocuments = [] }: Plan, file: readonly AttachedDocument[]) {
  const isSource = file.some(({ name }) => subtasks.some((subtask) => forEachOf(subtask)?.of === name));
  const newVersionOf = (old: AttachedDocument) => file.find(({ name, text }) => name === old.name && text !== old.text);
  return isSource && attachedDocuments.some(newVersionOf)
    ? attachedDocuments.map((old) => newVersionOf(old) ?? old)
    : attachedDocuments;
}

/** Throws a `Refusal` if the plan's file would become too large to open again. */
export function attachDocument(...attached: AttachedDocument[]): Edit {
  return (plan) => {
    const fields = { attachedDocuments: withDocuments(withNewVersions(plan, attached), attached) };
    checkDocumentsSize(fields.attachedDocuments);
    if (new TextEncoder().encode(writePlanJson({ ...plan, ...fields })).length > LIMITS.bytes) {
      throw new Refusal(
        msg("With it the plan would be larger than {size}, the limit for a plan file.", {
          size: megabytes(LIMITS.bytes),
        }),
      );
    }
    const isNew = fields.attachedDocuments !== plan.attachedDocuments;
    return byUser(msg("Attach a document"), isNew ? [{ type: "set-plan", fields }] : []);
  };
}

export function removeDocument({ name, text }: AttachedDocument): Edit {
  return ({ attachedDocuments = [] }) => {
    const remaining = attachedDocuments.filter((other) => other.name !== name || other.text !== text);
    return byUser(msg("Remove a document"), [
      { type: "set-plan", fields: { attachedDocuments: remaining.length > 0 ? remaining : null } },
    ]);
  };
}
