// Some commands open a control that owns its state. They operate it through the DOM, as a user would.

/** Waits a frame first, so that a panel that was just opened has rendered. */
async function focusOn(selector: string): Promise<HTMLElement | null> {
  await new Promise(requestAnimationFrame);
  const control = document.querySelector<HTMLElement>(selector);
  control?.focus();
  return control;
}

export async function clickControl(selector: string): Promise<void> {
  (await focusOn(selector))?.click();
}

export async function focusField(selector: string): Promise<void> {
  const field = await focusOn(selector);
  if (field instanceof HTMLInputElement) field.select();
}

export async function focusPanel(): Promise<void> {
  const controls = ":is(button, input, textarea, summary, a[href]):not(:disabled)";
  await new Promise(requestAnimationFrame);
  const all = document.querySelectorAll<HTMLElement>(`aside ${controls}`);
  [...all].find((control) => control.checkVisibility())?.focus();
}
