export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString("en")} ${amount === 1 ? noun : plural}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function singleLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** One line of at most `length` characters. */
export function excerpt(text: string, length: number): string {
  const line = singleLine(text);
  return line.length > length ? `${line.slice(0, length - 1).toWellFormed()}…` : line;
}

export function quote(text: string): string {
  return `“${excerpt(text, 60)}”`;
}

export function listOf(items: readonly string[], maxItems = 4): string {
  const shown =
    items.length > maxItems ? [...items.slice(0, maxItems - 1), `${items.length - maxItems + 1} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

/** The first `max` lines, and then one that says how many more there are, if any. */
export function firstLines(lines: readonly string[], max: number, describeRest: (rest: number) => string): string[] {
  return lines.length > max ? [...lines.slice(0, max), describeRest(lines.length - max)] : [...lines];
}

/** Formats an estimated duration in its two largest units. */
export function formatEstimate(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const [amount, large, small] = seconds < 3600 ? [seconds, "min", "s"] : [Math.round(seconds / 60), "h", "min"];
  const [whole, rest] = [Math.floor(amount / 60), amount % 60];
  if (whole === 0) return `${rest} ${small}`;
  return `${whole.toLocaleString("en")} ${large}${rest > 0 ? ` ${rest} ${small}` : ""}`;
}

export function formatDuration(ms: number): string {
  if (ms < 9950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** An ISO 8601 time in the reader's own time zone, or undefined if a file had something else in its place. */
export function formatTime(time = "", locale?: string): string | undefined {
  const date = new Date(time);
  return Number.isNaN(date.getTime())
    ? undefined
    : date.toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}

/** A call can cost a fraction of a cent, which must not be shown as $0.00. */
export function formatDollars(amount: number): string {
  const digits = amount > 0 && amount < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return amount.toLocaleString("en", { style: "currency", currency: "USD", ...digits });
}

export function formatPercent(fraction: number): string {
  return `${Math.round(fraction * 100)}%`;
}

/** Uses decimal units, as download pages and disks do. */
export function formatBytes(bytes: number): string {
  return bytes < 999.5e6 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(bytes < 1e10 ? 2 : 0)} GB`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
