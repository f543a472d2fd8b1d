import { fstatSync } from "node:fs";
import { stat } from "node:fs/promises";
import { Refusal } from "../base/refusal";
import { isOwnFormat } from "../formats/own-format";
import { sourceOf } from "../formats/source";
import { readBytes } from "../node/files";

/** Refuses to overwrite the input file, by any path or link, unless it is Planvas JSON and so loses nothing. */
export async function refuseLossyOverwrite(input: string, output: string, command: string): Promise<void> {
  const [read, written] = await Promise.all([
    input === "-" ? fstatSync(0) : stat(input).catch(() => undefined),
    stat(output).catch(() => undefined),
  ]);
  if (!written?.isFile() || read?.ino !== written.ino || read.dev !== written.dev) return;
  if (command === "answer")
    throw new Refusal(`${output} is the plan, which its answer would replace. Give -o another file.`);
  // If the file is unreadable, leave it to the command to report why.
  const source = await readBytes(output)
    .then((bytes) => sourceOf(bytes, {}))
    .catch(() => undefined);
  if (!source || isOwnFormat(source, {})) return;
  throw new Refusal(
    `${output} is not Planvas JSON, and writing over it would lose what Planvas does not read. Give -o another file.`,
  );
}
