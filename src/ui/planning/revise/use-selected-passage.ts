import { useEffect } from "react";
import { sourceOf } from "../../../engine/status/rewrites";
import { passageOf } from "../../../plan/passage";
import { useEditor } from "../../editor/editor";
import { selectedSpan } from "../../kit/source-positions";
import { composerOf } from "./composer";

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
      const place = rendered.dataset.passages ? { subtask: rendered.dataset.passages } : {};
      const span = range.collapsed ? undefined : selectedSpan(rendered, range);
      const source = sourceOf(editor.plan, place);
      const chosen = span && source ? { passage: { ...place, ...passageOf(source, span) } } : undefined;
      composerOf(editor).setState({ chosen });
    };
    document.addEventListener("selectionchange", onSelectionChange);
    return () => document.removeEventListener("selectionchange", onSelectionChange);
  }, [editor]);
}
