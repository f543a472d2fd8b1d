import { type RefObject, useEffect, useRef } from "react";
import { composerOf, useComposer } from "../../editor/composer";
import { type Editor, useEditor } from "../../editor/editor";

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

/** Wraps the action of a button that then disappears, so that the focus moves to the bar and is not lost. */
export function useThenFocusBar(): (action: (editor: Editor) => unknown) => () => void {
  const editor = useEditor();
  return (action) => () => {
    composerOf(editor).setState({ focusRequest: "message" });
    editor.perform(action);
  };
}
