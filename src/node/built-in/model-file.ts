import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { homedir, totalmem } from "node:os";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { formatBytes } from "../../base/format";
import { Refusal } from "../../base/refusal";
import { BUILT_IN } from "../../llm/built-in";
import { describeFileError } from "../files";

/** The minimum memory that the engine and a context need besides the weights. */
const WORKING_BYTES = 400e6;

export const LOW_MEMORY_ADVICE = "Close other programs, use a smaller .gguf file, or connect a provider.";

/** Resolves a typed or pasted path, which may be quoted, start with `~` or be relative. `builtin` is unchanged. */
export function readModelName(typed: string): string {
  const name = typed.trim().replace(/^(["'])(.*)\1$/, "$2");
  return name === BUILT_IN ? name : resolve(name.replace(/^~(?=[\\/])/, homedir));
}

/** Refuses a file that is clearly not a model, before the engine is downloaded. */
export async function checkModelFile(path: string): Promise<void> {
  const read = async () => {
    const file = await stat(path);
    if (!file.isFile()) throw new Error(file.isDirectory() ? "it is a folder" : "it is not a file");
    return { bytes: file.size, magic: await text(createReadStream(path, { end: 3 })) };
  };
  const { bytes, magic } = await read().catch((cause: unknown) => {
    throw new Refusal(`Cannot read the model ${path}. ${describeFileError(cause)}.`, { cause });
  });
  if (magic !== "GGUF") {
    throw new Refusal(`${path} is not a GGUF model. Choose the .gguf file of a chat model, or download it again.`);
  }
  checkMemory(bytes);
}

/** Compares with total memory. Free memory says little, since the system can drop caches and swap. */
export function checkMemory(modelBytes: number): void {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  if (modelBytes + WORKING_BYTES <= memory) return;
  throw new Refusal(
    `The model needs at least ${formatBytes(modelBytes + WORKING_BYTES)} of memory, and this computer has ${formatBytes(memory)}. Use a smaller .gguf file, or connect a provider.`,
  );
}
