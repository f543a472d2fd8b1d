import { useEffect } from "react";
import { isTextField } from "../kit/keys";
import type { Editor } from "./editor";
import { isInOverlay } from "./stage";

/**
 * The stage takes the focus whenever nothing else has it, so that its keys work: when the plan opens, and when the
 * focused card or button is removed, as after an Undo.
 */
export function useStageFocus(editor: Editor): void {
  useEffect(() => {
    const listeners = new AbortController();
    const focusIfIdle = () => document.activeElement === document.body && editor.camera?.focus();
    let frame = requestAnimationFrame(focusIfIdle);
    let focused: Element | undefined;

    const onFocus = ({ target }: FocusEvent) => {
      // Skip overlays, which restore the focus themselves, and text fields, where further typing would run commands.
      focused = target instanceof Element && !isInOverlay(target) && !isTextField(target) ? target : undefined;
    };
    addEventListener("focusin", onFocus, listeners);
    // Browsers send no event when the focused element is removed.
    const removals = new MutationObserver(() => {
      if (!focused || focused.isConnected) return;
      focused = undefined;
      frame = requestAnimationFrame(focusIfIdle);
    });
    removals.observe(document.body, { childList: true, subtree: true });
    return () => {
      listeners.abort();
      removals.disconnect();
      cancelAnimationFrame(frame);
    };
  }, [editor]);
}
