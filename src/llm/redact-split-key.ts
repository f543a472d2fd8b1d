import { tryParseJson } from "../base/try-parse-json";
import { isRecord } from "../plan/schema";
import type { TextFilter } from "./filter-text";

/** The fields whose text a model's stream sends in pieces, one to an event. */
const STREAMED = /^(content|text|delta|refusal|arguments|reasoning|reasoning_content|summary|thinking)$/;
/** A key prefix this short also ends ordinary words, and reveals nothing. It is buffered for one event only. */
const HARMLESS_PREFIX = 3;
/** No key spans this many characters. Beyond it the buffer is flushed, so that the reply size limit still applies. */
const MAX_BUFFERED = 1_000_000;
const MAX_DEPTH = 12;

interface Line {
  text: string;
  event?: unknown;
  edited?: boolean;
}

/** The fragment of a streamed text that one event carries. */
interface Fragment {
  line: Line;
  owner: Record<string, unknown>;
  field: string;
}

/**
 * Redacts a key that is split over several events of a stream, where a search of the raw bytes misses it. Events are
 * buffered while their text ends in a prefix of the key, and otherwise pass through unchanged.
 */
export function splitKeyFilter(key: string): TextFilter {
  const events = new EventFilter(key);
  let unfinished = "";
  return {
    add(arrived) {
      const end = Math.max(arrived.lastIndexOf("\n"), arrived.lastIndexOf("\r")) + 1;
      const lines = end > 0 ? (unfinished + arrived.slice(0, end)).split(/(?<=[\r\n])/) : [];
      unfinished = (end > 0 ? "" : unfinished) + arrived.slice(end);
      let ready = lines.map((line) => events.add(line)).join("");
      if (unfinished.length + events.bufferedSize > MAX_BUFFERED) {
        ready += events.release() + unfinished;
        unfinished = "";
      }
      return ready;
    },
    end: () => events.add(unfinished) + events.release(),
  };
}

class EventFilter {
  bufferedSize = 0;
  private buffered: Line[] = [];
  private buffering = false;
  /** By field: the fragments that end in a prefix of the key, and that prefix's length. */
  private readonly prefixes = new Map<string, { pieces: Fragment[]; length: number }>();

  constructor(private readonly key: string) {}

  /** Takes one line of the stream, and returns the lines that are now safe to pass on. */
  add(text: string): string {
    const line: Line = { text, event: eventIn(text) };
    this.buffered.push(line);
    this.bufferedSize += text.length;
    if (line.event !== undefined) {
      for (const piece of fragmentsOf(line, line.event)) this.scan(piece);
      this.buffering = [...this.prefixes.values()].some(
        ({ pieces, length }) => length > HARMLESS_PREFIX || pieces.at(-1)?.line === line,
      );
    }
    return this.buffering ? "" : this.release();
  }

  release(): string {
    const written = ({ text, event, edited }: Line) =>
      edited ? `data: ${JSON.stringify(event)}${text.slice(text.trimEnd().length)}` : text;
    const ready = this.buffered.map(written).join("");
    this.buffered = [];
    this.bufferedSize = 0;
    return ready;
  }

  private scan(piece: Fragment): void {
    const { key } = this;
    const pieces = [...(this.prefixes.get(piece.field)?.pieces ?? []), piece];
    const joined = () => pieces.map(textOf).join("");
    const text = joined();
    // Last match first, so that the offsets of earlier matches stay valid.
    for (let at = text.lastIndexOf(key); at >= 0; at = text.slice(0, at).lastIndexOf(key))
      redact(pieces, at, key.length);

    const rest = joined();
    let length = Math.min(key.length - 1, rest.length);
    while (length > 0 && !rest.endsWith(key.slice(0, length))) length--;
    while (pieces.length > 1 && pieces.slice(1).map(textOf).join("").length >= length) pieces.shift();
    if (length > 0) this.prefixes.set(piece.field, { pieces, length });
    else this.prefixes.delete(piece.field);
  }
}

function eventIn(line: string): unknown {
  return line.startsWith("data:") ? tryParseJson(line.slice("data:".length)) : undefined;
}

function fragmentsOf(line: Line, value: unknown, depth = 0): Fragment[] {
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((inner) => fragmentsOf(line, inner, depth + 1));
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([field, inner]) => {
    if (typeof inner !== "string") return fragmentsOf(line, inner, depth + 1);
    return inner && STREAMED.test(field) ? { line, owner: value, field } : [];
  });
}

function textOf({ owner, field }: Fragment): string {
  return String(owner[field]);
}

/** Removes a range from the fragments' joined text. The "[key]" marker goes in the last one, which is still buffered. */
function redact(pieces: readonly Fragment[], from: number, length: number): void {
  let offset = 0;
  for (const piece of pieces) {
    const text = textOf(piece);
    const [start, end] = [from - offset, from + length - offset];
    offset += text.length;
    if (end <= 0 || start >= text.length) continue;
    piece.owner[piece.field] =
      text.slice(0, Math.max(0, start)) + (end <= text.length ? `[key]${text.slice(end)}` : "");
    piece.line.edited = true;
  }
}
