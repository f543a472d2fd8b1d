import type { KeyboardEvent } from "react";

/** A key that an input method is using means nothing else. Safari marks the confirming Enter only by its key code. */
export function isComposing(event: globalThis.KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

export function isPlainEnter(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !isComposing(event.nativeEvent);
}

export function isPlainEscape(event: KeyboardEvent): boolean {
  return event.key === "Escape" && !isComposing(event.nativeEvent);
}

/** A key handler for a text area that Enter submits. Shift+Enter still adds a line. */
export function submitOnEnter(submit: () => unknown, onEscape?: () => void) {
  return (event: KeyboardEvent) => {
    if (isPlainEscape(event)) onEscape?.();
    if (!isPlainEnter(event)) return;
    event.preventDefault();
    submit();
  };
}

/** A key handler for a text area that saves as the user types, so that Enter and Escape both just leave it. */
export function leaveOnEnterOrEscape(leave: () => void) {
  return (event: KeyboardEvent) => {
    if (!isPlainEnter(event) && !isPlainEscape(event)) return;
    event.preventDefault();
    leave();
  };
}

const NOT_TYPED_IN = "[type=checkbox], [type=radio], [type=range], [type=file]";

export function isTextField(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches("input, textarea, select") && !target.matches(NOT_TYPED_IN);
}

const isMac = () => /Mac|iP/.test(navigator.platform);

/** Formats a shortcut such as "Mod+Z" for this platform. */
export function shortcutText(keys: string): string {
  return isMac() ? keys.replace("Mod+", "⌘").replace("Shift+", "⇧") : keys.replace("Mod", "Ctrl");
}

/** Names a key press as the command table does, such as "Mod+Shift+Z". Undefined for system shortcuts and input methods. */
export function pressedKeys(event: globalThis.KeyboardEvent): string | undefined {
  const { key, code, ctrlKey, metaKey, shiftKey, altKey } = event;
  // Autofill sends key events that have no key.
  if (!key || isComposing(event)) return undefined;
  // Some layouts need AltGr for a symbol, and Windows reports AltGr as Ctrl and Alt.
  const altGraph = event.getModifierState("AltGraph");
  const [mod, other] = isMac() ? [metaKey, ctrlKey] : [ctrlKey && !altGraph, metaKey];
  if (other || (altKey && !altGraph)) return undefined;
  // On a Cyrillic or Greek layout, a letter is identified by its physical key.
  const latin = /^(?!\p{sc=Latin})\p{L}$/u.test(key) ? code.replace("Key", "") : key;
  const name = latin === " " ? "Space" : latin.length === 1 ? latin.toUpperCase() : latin;
  // Ignore Shift for symbols, since the layout decides whether they need it.
  const shifted = shiftKey && !/^[^A-Z]$/.test(name);
  return `${mod ? "Mod+" : ""}${shifted ? "Shift+" : ""}${name}`;
}
