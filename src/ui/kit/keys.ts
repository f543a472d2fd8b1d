import type { KeyboardEvent } from "react";

/** The Enter that confirms an input method's text must submit nothing. Safari marks it only by its key code. */
export function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  return nativeEvent.isComposing || nativeEvent.keyCode === 229;
}

export function isPlainEnter(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !isComposing(event);
}

export function isTextField(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches("input, textarea, select");
}

/** "Mod+Z" as this computer's keyboard has it. */
export function shortcutText(keys: string): string {
  return /Mac|iP/.test(navigator.platform)
    ? keys.replace("Mod+", "⌘").replace("Shift+", "⇧")
    : keys.replace("Mod", "Ctrl");
}
