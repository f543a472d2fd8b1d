import { msg } from "../base/messages";
import { LIMITS } from "../plan/limits";
import { ModelFault } from "./fault";

/** A stream wraps each token in some 250 bytes, so this is half a million tokens, reasoning included. */
const MAX_STREAMED_BYTES = 4 * LIMITS.replyBytes;
const [CR, LF] = [13, 10];

/** A response's body, which fails once it exceeds the size limit. Each chunk but the last holds the end of an event. */
export async function* chunksWithinLimit(
  response: Response,
  onBytes?: (bytes: Uint8Array) => void,
): AsyncGenerator<Uint8Array> {
  // Safari cannot iterate over a stream.
  const reader = response.body?.getReader();
  if (!reader) return;
  const streamed = response.ok && !response.headers.get("content-type")?.startsWith("application/json");
  const endsEvent = eventEndDetector();
  let total = 0;
  // Buffered until an event ends, since the parser rescans an unfinished event on every chunk.
  let buffered: Uint8Array[] = [];
  let bufferedBytes = 0;
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      const bytes = read.value;
      onBytes?.(bytes);
      buffered.push(bytes);
      bufferedBytes += bytes.length;
      total += bytes.length;
      if (bufferedBytes > LIMITS.replyBytes)
        throw tooLarge(msg("The provider sent more than 32 MB, the limit for a reply."));
      if (total > MAX_STREAMED_BYTES)
        throw tooLarge(msg("The provider sent more than 128 MB, the limit for a streamed reply."));
      if (!streamed || !endsEvent(bytes)) continue;
      yield concatBytes(buffered, bufferedBytes);
      buffered = [];
      bufferedBytes = 0;
    }
    if (bufferedBytes > 0) yield concatBytes(buffered, bufferedBytes);
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** Returns a function that is given each chunk in order, and says whether an event (a blank line) ends in it. */
function eventEndDetector(): (bytes: Uint8Array) => boolean {
  let last: number | undefined;
  let breaks = 0;
  return (bytes) => {
    let ends = false;
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte !== LF || last !== CR) breaks = byte === LF || byte === CR ? breaks + 1 : 0;
      last = byte;
      ends ||= breaks > 1;
    }
    return ends;
  };
}

function concatBytes(pieces: readonly Uint8Array[], size: number): Uint8Array {
  if (pieces.length === 1 && pieces[0]) return pieces[0];
  const whole = new Uint8Array(size);
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

function tooLarge(cause: string): ModelFault {
  return new ModelFault("rejected", msg("{cause} Try again, or use another model.", { cause }));
}
