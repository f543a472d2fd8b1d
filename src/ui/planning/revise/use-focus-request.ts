import { type RefObject, useEffect, useRef } from "react";
import { useEditor } from "../../editor/editor";
import { composerOf, useComposer } from "./composer";

/** A ref for a field that commands can focus. The caret is placed after the text. */
export function useFocusRequest(name: "message" | "note"): RefObject<HTMLTextAreaElement | null> {
  const editor = useEditor();
  const ref = useRef<HTMLTextAreaElement>(null);
  const isRequested = useComposer(({ focusRequest }) => focusRequest === name);
  useEffect(() => {
    const field = ref.current;
    if (!isRequested || !field) return;
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
    composerOf(editor).setState({ focusRequest: undefined });
  }, [isRequested, editor]);
  return ref;
}
