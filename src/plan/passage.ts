/** A stretch of an outcome or of the answer. */
export interface Passage {
  /** The id of the subtask whose outcome it is in. Absent for the answer. */
  subtask?: string;
  from: number;
  text: string;
}

/** A passage with its new wording. */
export type Rewrite = Passage & { replacement: string };

/** Trims the range, so that a model cannot change the white space that joins the passage to the rest. */
export function passageOf(source: string, { from, to }: { from: number; to: number }): Passage {
  const text = source.slice(from, to);
  return { from: to - text.trimStart().length, text: text.trim() };
}

/** Where a text starts, if it occurs exactly once. */
export function onlyIndexOf(source: string, text: string): number | undefined {
  const index = source.indexOf(text);
  return index >= 0 && index === source.lastIndexOf(text) ? index : undefined;
}

/** Where a passage starts now, which an edit before it may have changed. */
export function locate(source: string, { from, text }: Passage): number | undefined {
  return source.startsWith(text, from) ? from : onlyIndexOf(source, text);
}
