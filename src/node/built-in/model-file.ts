import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { homedir, totalmem } from "node:os";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { formatBytes } from "../../base/format";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { BUILT_IN } from "../../llm/built-in";
import { describeFileError } from "../files";

/** The minimum memory that the engine and a context need besides the weights. */
const WORKING_BYTES = 400e6;

export const LOW_MEMORY_ADVICE = msg("Close other programs, use a smaller .gguf file, or connect a provider.");

/** Resolves a typed or pasted path, which may be quoted, start with `~` or be relative. `builtin` is unchanged. */
export function readModelName(typed: string): string {
  const name = typed.trim().replace(/^(["'])(.*)\1$/, "$2");
  return name === BUILT_IN ? name : resolve(name.replace(/^~(?=[\\/])/, homedir));
}

/** Refuses a file that is clearly not a model, before the engine is downloaded. */
export async function checkModelFile(path: string): Promise<void> {
  const unreadable = (cause: unknown) => {
    throw new Refusal(msg("Cannot read the model {path}. {cause}.", { path, cause: describeFileError(cause) }), {
      cause,
    });
  };
  const file = await stat(path).catch(unreadable);
  if (!file.isFile()) {
    throw new Refusal(
      file.isDirectory()
        ? msg("Cannot read the model {path}. It is a folder.", { path })
        : msg("Cannot read the model {path}. It is not a file.", { path }),
    );
  }
  const magic = await text(createReadStream(path, { end: 3 })).catch(unreadable);
  if (magic !== "GGUF") {
    throw new Refusal(
      msg("{path} is not a GGUF model. Choose the .gguf file of a chat model, or download it again.", { path }),
    );
  }
  checkMemory(file.size);
}

/** Compares with total memory. Free memory says little, since the system can drop caches and swap. */
export function checkMemory(modelBytes: number): void {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  if (modelBytes + WORKING_BYTES <= memory) return;
  throw new Refusal(
    msg(
      "The model needs at least {needed} of memory, and this computer has {memory}. Use a smaller .gguf file, or connect a provider.",
      { needed: formatBytes(modelBytes + WORKING_BYTES), memory: formatBytes(memory) },
    ),
  );
}
