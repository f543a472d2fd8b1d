import { Refusal } from "../base/refusal";
import type { AttachedDocument } from "../plan/background";
import { withDocuments } from "../plan/documents";
import { byUser, type Edit } from "../plan/edits";
import { LIMITS, megabytes } from "../plan/limits";
import { writePlanJson } from "./plan-json";

/** Throws a `Refusal` if the plan's file would become too large to open again. */
export function attachDocument(...attached: AttachedDocument[]): Edit {
  return (plan) => {
    const fields = { attachedDocuments: withDocuments(plan.attachedDocuments ?? [], attached) };
    if (new TextEncoder().encode(writePlanJson({ ...plan, ...fields })).length > LIMITS.bytes) {
      throw new Refusal(`With it the plan would be larger than ${megabytes(LIMITS.bytes)}, the limit for a plan file.`);
    }
    const isNew = fields.attachedDocuments !== plan.attachedDocuments;
    return byUser("Attach a document", isNew ? [{ type: "set-plan", fields }] : []);
  };
}

export function removeDocument({ name, text }: AttachedDocument): Edit {
  return ({ attachedDocuments = [] }) => {
    const remaining = attachedDocuments.filter((other) => other.name !== name || other.text !== text);
    return byUser("Remove a document", [
      { type: "set-plan", fields: { attachedDocuments: remaining.length > 0 ? remaining : null } },
    ]);
  };
}
