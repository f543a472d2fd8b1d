import { useStore } from "zustand";
import { memo } from "../../../../base/memo";
import { planPreferenceKey } from "../../../../browser/plan-preferences";
import { storedValue } from "../../../../browser/stored-value";
import type { Target } from "../../../../engine/journal/events";
import { type Editor, useEditor } from "../../../editor/editor";
import type { DiffLine } from "./diff-lines";

/** What a comment is about: a line, a file, or with neither the whole change. */
export interface Anchor {
  /** Whose diff it was written in. */
  target: Target;
  commit: string;
  path?: string;
  line?: DiffLine;
}

export interface ReviewComment extends Anchor {
  text: string;
  /** The subtask whose agent gets it. In the whole plan's diff, it may not be known yet. */
  to?: string;
  /** The later commit for which the user has said that it still holds. */
  keptFor?: string;
}

const NONE: readonly ReviewComment[] = [];

/** A plan's unsent comments. They are stored as they are typed, so that neither closing nor a reload loses one. */
const storeOf = memo(({ key }: Editor) => storedValue<readonly ReviewComment[]>(planPreferenceKey("comments", key)));

export function anchorKey({ target, commit, path, line }: Anchor): string {
  return JSON.stringify([target, commit, path, line?.before, line?.after]);
}

export function commentsOf(editor: Editor): readonly ReviewComment[] {
  return storeOf(editor).get() ?? NONE;
}

export function useComments<Slice>(select: (comments: readonly ReviewComment[]) => Slice): Slice {
  return useStore(storeOf(useEditor()), ({ value = NONE }) => select(value));
}

export function findComment(comments: readonly ReviewComment[], anchor: Anchor): ReviewComment | undefined {
  const key = anchorKey(anchor);
  return comments.find((comment) => anchorKey(comment) === key);
}

export function startComment(editor: Editor, anchor: Anchor): void {
  const comments = commentsOf(editor);
  if (findComment(comments, anchor)) return;
  storeOf(editor).set([...comments, { ...anchor, text: "", to: anchor.target ?? undefined }]);
}

export function updateComment(editor: Editor, anchor: Anchor, fields: Partial<ReviewComment>): void {
  const comments = commentsOf(editor);
  const found = findComment(comments, anchor);
  if (found) storeOf(editor).set(comments.map((comment) => (comment === found ? { ...found, ...fields } : comment)));
}

export function removeComments(editor: Editor, anchors: readonly Anchor[]): void {
  const keys = new Set(anchors.map(anchorKey));
  const left = commentsOf(editor).filter((comment) => !keys.has(anchorKey(comment)));
  storeOf(editor).set(left.length > 0 ? left : undefined);
}

export function isWritten({ text }: ReviewComment): boolean {
  return text.trim() !== "";
}

export function useUnsentCount(target: Target): number {
  return useComments((comments) => comments.filter((one) => one.target === target && isWritten(one)).length);
}
