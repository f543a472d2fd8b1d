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

/** Opens the disclosure inside `selector`, unless it is open already, and puts the focus on it. */
export async function openDisclosure(selector: string): Promise<void> {
  const summary = await focusOn(`${selector} > details > summary`);
  if (!summary?.closest("details")?.open) summary?.click();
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
