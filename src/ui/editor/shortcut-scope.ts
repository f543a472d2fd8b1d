import { create } from "zustand";
import { persist } from "zustand/middleware";
import { isTextField } from "../kit/keys";
import type { Command } from "./command";
import { isInOverlay, isOnStage } from "./stage";

/** Speech input can set off single keys by accident, so they can be confined to the stage (WCAG 2.1.4). */
export const useKeyPreference = create(persist(() => ({ offStage: true }), { name: "planvas.keys" }));

let wasTyping = false;

/** A field that is left with Enter, or removed, leaves the focus nowhere. What is typed next must not run commands. */
export function followTyping(signal: AbortSignal): void {
  const options = { capture: true, signal };
  addEventListener("focusin", ({ target }) => (wasTyping = isTextField(target)), options);
  addEventListener("input", ({ target }) => (wasTyping = isTextField(target)), options);
  // After the press, since a field that had the focus keeps it until then.
  addEventListener("pointerup", () => (wasTyping = isTextField(document.activeElement)), options);
}

/** The one rule for shortcuts: they work all over the editor, except where the keys already mean something else. */
export function shortcutApplies(keys: string, scope: Command["scope"], target: Element): boolean {
  if (scope === "browser" || isInOverlay(target)) return false;
  if (scope === "everywhere") return true;
  if (isTextField(target)) return false;
  if (isOnStage(target)) return true;
  if (scope === "unless-text-selected") return document.getSelection()?.isCollapsed !== false;
  if (keys.startsWith("Mod+")) return true;
  return useKeyPreference.getState().offStage && !(wasTyping && target === document.body);
}

/** The text that the user is reading, such as the answer. There, Select all means that text and not the cards. */
export function documentAt(target: Element): Element | undefined {
  if (isOnStage(target)) return undefined;
  // A click on plain text leaves the focus nowhere, and the caret in the text.
  const place = target === document.body ? document.getSelection()?.anchorNode?.parentElement : target;
  const panel = document.querySelector("aside[data-page]") ?? place?.closest("aside");
  return (
    panel?.querySelector("article") ??
    place?.closest(".prose") ??
    (panel && place?.querySelector(".prose")) ??
    undefined
  );
}
