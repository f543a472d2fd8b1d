import type { MouseEvent, MouseEventHandler } from "react";

let watching: AbortController | undefined;

/** Cancels the rest of a double click, wherever it lands: the first click may have put something else under the pointer. */
function cancelFurtherClicks(): void {
  watching?.abort();
  const listeners = new AbortController();
  watching = listeners;
  const onClick = (event: UIEvent) => {
    if (event.detail < 2) return listeners.abort();
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["mousedown", "click", "dblclick"] as const)
    addEventListener(type, onClick, { capture: true, signal: listeners.signal });
}

/** A click handler for which a double click is one click. */
export function oncePerDoubleClick<Target>(onClick?: MouseEventHandler<Target>): MouseEventHandler<Target> {
  return (event: MouseEvent<Target>) => {
    if (event.detail > 1) return event.preventDefault();
    if (event.detail === 1) cancelFurtherClicks();
    onClick?.(event);
  };
}
