import { type RefObject, useEffect, useRef } from "react";
import type { Subtask } from "../../../plan/schema";
import { type Editor, useEditor } from "../../editor/editor";
import { editorStore } from "../../editor/editor-store";

/** The subtask whose earlier outcomes a command has asked to focus. */
const [focusRequestOf, useFocusRequest] = editorStore<{ id?: string }>({});

export function showEarlierOutcomes(editor: Editor, { id }: Subtask): void {
  editor.select({ ids: [id] });
  focusRequestOf(editor).setState({ id });
}

/** A ref for the earlier outcomes. After `showEarlierOutcomes`, `focus` is called with the element once it is mounted. */
export function useFocusTarget<Target extends HTMLElement>(
  id: string,
  focus: (element: Target) => void,
): RefObject<Target | null> {
  const request = focusRequestOf(useEditor());
  const isRequested = useFocusRequest((requested) => requested.id === id);
  const element = useRef<Target>(null);
  useEffect(() => {
    if (!isRequested || !element.current) return;
    focus(element.current);
    request.setState({ id: undefined });
  }, [isRequested, request, focus]);
  return element;
}
