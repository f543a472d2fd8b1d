import { useEffect } from "react";
import { type Command, isAvailable, refusedInPast } from "../../editor/command";
import type { Editor } from "../../editor/editor";
import { documentAt, followTyping, shortcutApplies } from "../../editor/shortcut-scope";
import { focusStage, isInOverlay, isOnStage, isStageCovered } from "../../editor/stage";
import { useStageFocus } from "../../editor/use-stage-focus";
import { isTextField, pressedKeys } from "../../kit/keys";
import { playerOf } from "../../running/rehearsal/use-player-state";
import { pasteText } from "../../views/clipboard/clipboard-commands";
import { COMMANDS } from "./commands";

export function useShortcuts(editor: Editor): void {
  useStageFocus(editor);
  useEffect(() => {
    const listeners = new AbortController();
    followTyping(listeners.signal);
    addEventListener("keydown", (event) => onKeyDown(editor, event), listeners);
    addEventListener("paste", (event) => onPaste(editor, event), listeners);
    return () => listeners.abort();
  }, [editor]);
}

function onKeyDown(editor: Editor, event: KeyboardEvent): void {
  const { target } = event;
  const pressed = pressedKeys(event);
  if (pressed === undefined || !(target instanceof Element) || isInOverlay(target)) return;
  const inField = isTextField(target);
  // Escape ends a rehearsal from anywhere, because one starts with the focus in the top bar.
  if (pressed === "Escape" && !inField) playerOf(editor).end();
  if (event.defaultPrevented) return;
  if (pressed === "Escape" && (inField || !isOnStage(target))) {
    if (!isStageCovered()) focusStage(editor);
    else if (!inField) editor.perform(COMMANDS.deselect.run);
    return;
  }

  const command = Object.values<Command>(COMMANDS).find(({ keys }) => keys?.includes(pressed));
  if (!command || !shortcutApplies(pressed, command.scope, target)) return;
  const read = command === COMMANDS.selectAll && documentAt(target);
  if (read) {
    event.preventDefault();
    document.getSelection()?.selectAllChildren(read);
    return;
  }
  if ((event.repeat && !pressed.startsWith("Mod+")) || !isAvailable(editor, command)) return;
  event.preventDefault();
  editor.perform(command.run);
}

function onPaste(editor: Editor, event: ClipboardEvent): void {
  if (event.defaultPrevented || !shortcutApplies("Mod+V", undefined, document.activeElement ?? document.body)) return;
  event.preventDefault();
  const text = event.clipboardData?.getData("text/plain") ?? "";
  editor.perform(refusedInPast(() => pasteText(editor, text)));
}
