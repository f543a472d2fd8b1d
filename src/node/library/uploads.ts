import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { tryParseJson } from "../../base/try-parse-json";
import { checkJsonLimits, ENVELOPE_JSON_LIMITS } from "../../plan/json-limits";
import { megabytes } from "../../plan/limits";
import { MAX_HISTORY_BYTES } from "../../protocol/library";

/** A page sends one history at a time for each of a move, a restore and a plan that it is asked to open. */
const MAX_AT_ONCE = 8;

interface Upload {
  entries: unknown[];
  /** The start of a line whose end is in a later part. */
  rest: string;
  bytes: number;
}

/** The histories that one page is sending in parts, as JSON Lines. A history may be far larger than one message. */
export class Uploads {
  private readonly uploads = new Map<number, Upload>();

  add(id: number, text: string): void {
    const upload = this.uploads.get(id) ?? { entries: [], rest: "", bytes: 0 };
    // An upload that is refused is dropped.
    this.uploads.delete(id);
    for (const abandoned of [...this.uploads.keys()].slice(0, -MAX_AT_ONCE)) this.uploads.delete(abandoned);
    upload.bytes += Buffer.byteLength(text);
    if (upload.bytes > MAX_HISTORY_BYTES)
      throw new Refusal(msg("Its history is larger than {size}.", { size: megabytes(MAX_HISTORY_BYTES) }));
    const lines = text.split("\n");
    lines[0] = upload.rest + lines[0];
    upload.rest = lines.pop() ?? "";
    for (const line of lines) {
      checkJsonLimits(line, { ...ENVELOPE_JSON_LIMITS, values: 10 * ENVELOPE_JSON_LIMITS.values });
      upload.entries.push(tryParseJson(line));
    }
    this.uploads.set(id, upload);
  }

  take(id: number): unknown[] {
    const entries = this.uploads.get(id)?.entries ?? [];
    this.uploads.delete(id);
    return entries;
  }
}
