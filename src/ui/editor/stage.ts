import type { Editor } from "./editor";

/** The stage is the main view of the plan: the canvas or the outline. */
const STAGE = ".react-flow, [data-stage]";

/** A dialog or a menu handles its own keys, even one that contains a canvas. */
export function isInOverlay(element: Element): boolean {
  return element.closest("[role=dialog], [role=alertdialog], [role=menu]") !== null;
}

export function isOnStage(target: EventTarget | null): target is Element {
  return target instanceof Element && target.closest(STAGE) !== null && !isInOverlay(target);
}

/** Whether a panel or an agent's text hides the whole stage. */
export function isStageCovered(): boolean {
  return Boolean(document.querySelector(STAGE)?.closest("[inert]"));
}

/** Gives the focus to the selected card, or else to the one that last had it. */
export function focusStage(editor: Editor): void {
  const stop = document.querySelector<HTMLElement>('main .react-flow__node[tabindex="0"]');
  if (stop) stop.focus({ preventScroll: true });
  else editor.camera?.focus(editor.selected[0]?.id);
}
