import { join, resolve } from "node:path";
import { english } from "../../base/format-message";
import { Refusal } from "../../base/refusal";
import type { NotebookStorage } from "../../external/notebook/storage";
import { JsonLinesFile } from "./json-lines-file";

const KEY = /^[a-z0-9_-]{1,120}$/;

/** A JSON Lines file for each key, in a folder that any number of processes may share. */
export function fileStorage(folder: string): NotebookStorage {
  if (typeof folder !== "string" || folder === "")
    throw new Refusal(english("fileStorage needs the path of a folder."));
  const root = resolve(folder);
  const files = new Map<string, JsonLinesFile>();

  function fileFor(key: string): JsonLinesFile {
    if (!KEY.test(key))
      throw new Refusal(
        english('"{key}" is not a valid key. Use small letters, digits, hyphens and underscores.', { key }),
      );
    const file = files.get(key) ?? new JsonLinesFile(join(root, `${key}.jsonl`));
    files.set(key, file);
    return file;
  }

  return {
    async read(key, from) {
      try {
        return fileFor(key).read(from);
      } catch (error) {
        // A rewritten file is reported once, and then read afresh.
        files.delete(key);
        throw error;
      }
    },
    append: async (key, record) => fileFor(key).append(record),
  };
}
