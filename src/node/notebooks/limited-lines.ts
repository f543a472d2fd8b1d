import { Transform } from "node:stream";
import { english } from "../../base/format-message";
import { Refusal } from "../../base/refusal";
import { messageOf } from "../../base/text";
import { checkJsonLimits, ENVELOPE_JSON_LIMITS } from "../../plan/json-limits";
import { LIMITS, megabytes } from "../../plan/limits";

/** How much of either end of a line is searched for its id, which clients put before or after the parameters. */
const ID_WINDOW = 300;
const ID_FIRST = /^\s*\{[^{[]*?"id"\s*:\s*(-?\d+|"[^"\\]*")/;
const ID_LAST = /"id"\s*:\s*(-?\d+|"[^"\\]*")[^{}[\]]*\}\s*$/;

/**
 * Passes on the JSON-RPC lines that are within the limits, and calls `refuse` with the id of any other. Without this,
 * the SDK shuts the server down at a long line, and the agent never learns why.
 */
export function limitedLines(refuse: (id: string | number | undefined, cause: string) => void): Transform {
  let pieces: Buffer[] = [];
  let size = 0;
  let head = "";
  let tail = "";

  function addPiece(piece: Buffer): void {
    size += piece.length;
    head += piece.toString("utf8", 0, Math.max(0, ID_WINDOW - head.length));
    tail = (tail + piece.subarray(-ID_WINDOW).toString()).slice(-ID_WINDOW);
    if (size > LIMITS.bytes) pieces = [];
    else pieces.push(piece);
  }

  function endLine(output: Transform): void {
    try {
      if (size > LIMITS.bytes)
        throw new Refusal(
          english("It is larger than {size}, the limit for a call.", { size: megabytes(LIMITS.bytes) }),
        );
      const line = Buffer.concat(pieces);
      checkJsonLimits(line.toString(), ENVELOPE_JSON_LIMITS);
      output.push(line);
    } catch (error) {
      const [, id] = ID_FIRST.exec(head) ?? ID_LAST.exec(tail) ?? [];
      refuse(id?.startsWith('"') ? id.slice(1, -1) : id === undefined ? id : Number(id), messageOf(error));
    }
    [pieces, size, head, tail] = [[], 0, "", ""];
  }

  return new Transform({
    transform(chunk: Buffer, _, done) {
      let start = 0;
      for (let end = chunk.indexOf("\n") + 1; end > 0; end = chunk.indexOf("\n", start) + 1) {
        addPiece(chunk.subarray(start, end));
        endLine(this);
        start = end;
      }
      addPiece(chunk.subarray(start));
      done();
    },
  });
}
