const CHUNK_LENGTH = 2 ** 16;

/** Joins short texts, so that a long stream of them needs neither a write for each nor one huge string. */
export function* inChunks(texts: Iterable<string>, length = CHUNK_LENGTH): Generator<string> {
  let chunk = "";
  for (const text of texts) {
    chunk += text;
    if (chunk.length < length) continue;
    yield chunk;
    chunk = "";
  }
  if (chunk) yield chunk;
}
