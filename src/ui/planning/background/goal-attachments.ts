import { create } from "zustand";
import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { loadAttachments, saveAttachments } from "../../../browser/stored-files";
import type { AttachedDocument, Background } from "../../../plan/background";
import { withDocuments } from "../../../plan/documents";
import { DocumentQueue } from "./document-queue";
import { useMemory } from "./memory";

/** The goal box's attachments. Like the goal, they survive failures and reloads until a plan is stored. */
export const useAttachments = create<{ documents: AttachedDocument[] }>(() => ({ documents: [] }));

// Ignore storage errors: the library reports them, and the documents still work until a reload.
const restored = loadAttachments().then(
  (documents) => useAttachments.setState({ documents }),
  () => {},
);

function setAttachments(documents: AttachedDocument[]): Promise<void> {
  useAttachments.setState({ documents });
  return saveAttachments(documents).catch(() => {});
}

export const goalDocumentQueue = new DocumentQueue(async (added) => {
  await restored;
  await setAttachments(withDocuments(useAttachments.getState().documents, added));
});

export function removeAttachment(document: AttachedDocument): void {
  void setAttachments(useAttachments.getState().documents.filter((other) => other !== document));
}

/** Called once a stored plan holds the attachments. */
export function clearAttachments(): void {
  goalDocumentQueue.dismiss();
  if (useAttachments.getState().documents.length > 0) void setAttachments([]);
}

/** Waits for any files that are being read, and returns the goal box's attachments. */
export async function waitForAttachments(): Promise<AttachedDocument[]> {
  const [allAttached] = await Promise.all([goalDocumentQueue.settled(), restored]);
  if (!allAttached)
    throw new Refusal(msg("No plan was made, since a document could not be attached. Try again to go without it."));
  return useAttachments.getState().documents;
}

/** The attachments, plus the passages and earlier plans to show to the planner. */
export async function gatherBackground(goal: string): Promise<Background> {
  const documents = await waitForAttachments();
  const { on } = useMemory.getState();
  if (!on && documents.length === 0) return { documents, recalled: [] };
  const [{ recallPassages }, { recallEarlierPlans }, { indexInBackground }] = await Promise.all([
    import("../../../planning/planner/recall"),
    import("./earlier-plans"),
    import("./index-in-background"),
  ]);
  await indexInBackground(documents);
  return { documents, recalled: [...(on ? await recallEarlierPlans(goal) : []), ...recallPassages(goal, documents)] };
}
