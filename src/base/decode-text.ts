import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { msg } from "./messages";
import { Refusal } from "./refusal";

/**
 * Decodes a file as UTF-8, or as UTF-16 if its byte order mark says so. Invalid bytes are refused, because nobody
 * would notice that they had been replaced. The caller adds the file's name to the message.
 * With `truncated`, the bytes may end in the middle of a character.
 */
export function decodeText(bytes: Uint8Array, { truncated = false } = {}): string {
  const encoding = getBOMEncoding(bytes) ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: truncated });
  } catch (cause) {
    throw new Refusal(whyInvalid(bytes, encoding), { cause });
  }
}

function whyInvalid(bytes: Uint8Array, encoding: string): string {
  if (encoding === "utf-8" && bytes.includes(0))
    return msg("It is a binary file, or text that must be saved as UTF-8 first.");
  const [valid = ""] = new TextDecoder(encoding).decode(bytes).split("\ufffd", 1);
  let line = 1;
  for (const _ of valid.matchAll(/\r\n?|\n/g)) line++;
  return msg("It is not {encoding} text, at line {line}. Save it as UTF-8 first.", {
    encoding: encoding === "utf-8" ? "UTF-8" : "UTF-16",
    line,
  });
}
