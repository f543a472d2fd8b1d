import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { writeAtomically } from "../files";

// A cache of what journals hold. It is a JSON pair of a checksum and the value, since damage that still parsed would
// show something that no journal says. If it cannot be read or written, the journals are replayed instead.

export function readCache(path: string): unknown {
  try {
    const bytes = readFileSync(path);
    const comma = bytes.indexOf(",");
    const json = bytes.subarray(comma + 1, -1);
    return Number(bytes.toString("utf8", 1, comma)) === crc32(json) ? JSON.parse(json.toString()) : undefined;
  } catch {
    return undefined;
  }
}

export async function writeCache(path: string, value: object): Promise<void> {
  const json = JSON.stringify(value);
  await writeAtomically(path, `[${crc32(json)},${json}]`, 0o600).catch(() => {});
}
