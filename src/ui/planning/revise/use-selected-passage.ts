import { useEffect } from "react";
import { sourceOf } from "../../../engine/status/rewrites";
import { passageOf } from "../../../plan/passage";
import type { Subject } from "../../../plan/revision";
import type { Plan } from "../../../plan/schema";
import { composerOf } from "../../editor/composer";
import { useEditor } from "../../editor/editor";
import { type Span, selectedSpan } from "../../kit/source-positions";

/** A span of a subtask's outcome, or with no id of the answer, as the subject of a message. */
export function subjectIn(plan: Plan, subtask: string | undefined, span: Span | undefined): Subject | undefined {
  const place = subtask ? { subtask } : {};
  const source = sourceOf(plan, place);
  return span && source ? { passage: { ...place, ...passageOf(source, span) } } : undefined;
}

/** As Select all leaves it. That is done to copy the text, and not to talk about it. */
function isWholeText({ startContainer: text, endContainer, startOffset, endOffset }: Range): boolean {
  const isText = text instanceof Element && text.matches("article, .prose");
  return isText && text === endContainer && startOffset === 0 && endOffset === text.childNodes.length;
}

/**
 * Makes selected text the subject, if it is inside an element whose `data-passages` is a subtask's id, or is empty for
 * the answer. The subject outlasts the selection, which the browser drops when the user moves to the bar.
 */
export function useSelectedPassage(): void {
  const editor = useEditor();
  useEffect(() => {
    const onSelectionChange = () => {
      const selection = getSelection();
      const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
      const texts = [...document.querySelectorAll<HTMLElement>("[data-passages]")];
      const rendered = range && texts.find((element) => element.contains(range.startContainer));
      if (!range || !rendered) return;

      const span = range.collapsed || isWholeText(range) ? undefined : selectedSpan(rendered, range);
      composerOf(editor).setState({ chosen: subjectIn(editor.plan, rendered.dataset.passages, span) });
    };
    document.addEventListener("selectionchange", onSelectionChange);
    return () => document.removeEventListener("selectionchange", onSelectionChange);
  }, [editor]);
}
