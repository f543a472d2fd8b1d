import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { styleText } from "node:util";
import { Refusal } from "../base/refusal";
import { describeFileError } from "../node/files";

export const EXIT = { done: 0, notDone: 1, unusable: 2, interrupted: 130 } as const;

/** Strips control characters, so that text from files and models cannot send escape codes to the terminal. */
export function stripControls(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, " ");
}

/** JSON lets some control characters stand unescaped, and a terminal obeys them. */
export function asTerminalJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
}

export function colourise(style: Parameters<typeof styleText>[0], text: string): string {
  return process.stderr.isTTY && process.stderr.hasColors() ? styleText(style, text) : text;
}

export function printStatus(text: string): void {
  process.stderr.write(`${stripControls(text)}\n`);
}

/** Writes to standard output, and returns false if the reader has closed it. */
export async function writeStdout(text: string | Buffer): Promise<boolean> {
  const { fd } = process.stdout;
  if (process.stdout instanceof Socket)
    return new Promise((resolve) => process.stdout.write(text, (gone) => resolve(!gone)));
  try {
    // When standard output is a file, Node's stream silently drops data on a full disk.
    writeFileSync(fd, text);
    return true;
  } catch (cause) {
    throw new Refusal(`Cannot write standard output. ${describeFileError(cause)}.`, { cause });
  }
}

/** Ctrl-C ended a command that had nothing to save. */
export class Interrupted extends Error {}

let interrupt: AbortController | undefined;

/** Aborts on the first Ctrl-C, so that the command can save what it has. A second one ends it at once. */
export function interruptSignal(): AbortSignal {
  if (!interrupt) for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interrupt?.abort());
  interrupt ??= new AbortController();
  return interrupt.signal;
}
