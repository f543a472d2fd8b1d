import { inChunks } from "../base/in-chunks";
import { libraryConnection } from "./library-connection";

/** Far below the limit of a message, and short enough that the page's other requests get their turn. */
const PART_LENGTH = 2 ** 20;

let lastId = 0;

/** Sends a history to the local server in parts. Returns the id by which the next request names it. */
export async function uploadHistory(history: readonly unknown[]): Promise<number> {
  const upload = ++lastId;
  for (const chunk of inChunks(linesOf(history), PART_LENGTH / 2)) {
    for (let start = 0; start < chunk.length; start += PART_LENGTH)
      await libraryConnection.request({ type: "upload", upload, text: chunk.slice(start, start + PART_LENGTH) });
  }
  return upload;
}

function* linesOf(history: readonly unknown[]): Generator<string> {
  for (const entry of history) yield `${JSON.stringify(entry)}\n`;
}
