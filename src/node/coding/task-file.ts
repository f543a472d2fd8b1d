import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { decodeText } from "../../base/decode-text";
import { cleanText } from "../../formats/clean-text";
import type { ReadFormat } from "../../formats/format-names";
import type { AttachedDocument } from "../../plan/background";
import { LIMITS } from "../../plan/limits";
import { Git } from "../git/git";
import { currentTagFor } from "../task-master-tag";

const SPEC_KIT = ["spec.md", "plan.md", "data-model.md", "contracts/", "research.md", "quickstart.md"];
const KIRO = ["requirements.md", "bugfix.md", "design.md"];

/** Where each kind of task file has its documents, most useful first. A name that ends in a slash is a folder. */
const DOCUMENTS: Partial<Record<ReadFormat, string[]>> = {
  speckit: SPEC_KIT,
  kiro: KIRO,
  taskmaster: ["../docs/", "../.taskmaster/docs/"],
  markdown: [],
};

const TEXT_FILE = /\.(md|txt|json|ya?ml|graphql|gql|proto|sql|ts)$/i;
/** Every subtask gets them all, and an agent can read the others in its worktree. */
const MAX = { documents: 30, bytes: 512 * 1024 };

export interface TaskFileContext {
  /** Named by their paths in the repository. */
  documents: AttachedDocument[];
  /** The file's path in the repository, if it can be ticked on the result's branch. */
  taskFile?: string;
  /** The documents that are too large, unreadable or linked to from elsewhere. */
  leftOut: string[];
}

/** What goes with a Spec Kit, Kiro or Task Master file, or a checklist. For any other file it is nothing. */
export async function taskFileContext(path: string, repositoryRoot: string): Promise<TaskFileContext> {
  const context: TaskFileContext = { documents: [], leftOut: [] };
  const file = await realpath(path).catch(() => undefined);
  const format = file && (await formatOf(file));
  const places = format && DOCUMENTS[format];
  if (!file || !places) return context;
  const root = await realpath(repositoryRoot);
  const inRepository = pathWithin(root, file);
  // Merging a branch overwrites an ignored file without asking.
  if (inRepository && !(await isIgnored(root, inRepository))) context.taskFile = inRepository;

  const top = inRepository ? root : format === "taskmaster" ? dirname(dirname(file)) : dirname(file);
  let room = MAX.bytes;
  for (const place of places) {
    for (const found of await filesAt(join(dirname(file), place), top)) {
      const name = pathWithin(top, found);
      if (!name || found === file) continue;
      const text = context.documents.length < MAX.documents ? await readDocument(found, top, room) : undefined;
      if (text === undefined) context.leftOut.push(name);
      else if (text) context.documents.push({ name, text });
      room -= Buffer.byteLength(text ?? "");
    }
  }
  return context;
}

/** The user's own copy of a task file, and the tag that Task Master has open in it. */
export async function readTaskFile(root: string, path: string): Promise<{ text?: string; currentTag?: string }> {
  const file = join(root, path);
  const bytes = await readWithin(file, await realpath(root), LIMITS.bytes);
  return { text: bytes?.toString(), currentTag: await currentTagFor(file) };
}

async function formatOf(file: string): Promise<ReadFormat | undefined> {
  const bytes = await readWithin(file, dirname(file), LIMITS.bytes);
  const { importPlan } = await import("../../formats/import-plan");
  try {
    return bytes && importPlan(bytes, () => "", { fileName: basename(file) }).format;
  } catch {
    // Whoever opens the file as a plan reports what is wrong with it.
    return undefined;
  }
}

async function isIgnored(root: string, path: string): Promise<boolean> {
  // It takes plain paths, and refuses to be told so.
  const env = { GIT_LITERAL_PATHSPECS: undefined };
  return (await new Git(root).attempt(["check-ignore", "--quiet", "--", `./${path}`], { env })).code === 0;
}

/** With forward slashes, as git has it. Undefined for a path outside `folder` or in git's own files. */
function pathWithin(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  const parts = inner.split(sep);
  return isAbsolute(inner) || parts[0] === ".." || parts.includes(".git") ? undefined : parts.join("/");
}

/** The text files at `place`. Links to folders below it are not followed. */
async function filesAt(place: string, top: string, depth = 3): Promise<string[]> {
  const found = await stat(place).catch(() => undefined);
  if (!found?.isDirectory()) return found ? [place] : [];
  if (depth === 0 || !pathWithin(top, await realpath(place))) return [];
  const files: string[] = [];
  const entries = await readdir(place, { withFileTypes: true }).catch(() => []);
  for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name, "en"))) {
    if (entry.isDirectory()) files.push(...(await filesAt(join(place, entry.name), top, depth - 1)));
    else if (TEXT_FILE.test(entry.name)) files.push(join(place, entry.name));
  }
  return files;
}

async function readDocument(path: string, top: string, maxBytes: number): Promise<string | undefined> {
  try {
    // A link with a document's name must not bring in a file such as .env.
    const bytes = TEXT_FILE.test(await realpath(path)) ? await readWithin(path, top, maxBytes) : undefined;
    const text = bytes && cleanText(decodeText(bytes)).trim();
    return text?.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

async function readWithin(path: string, top: string, maxBytes: number): Promise<Buffer | undefined> {
  const real = await realpath(path).catch(() => undefined);
  if (!real || !pathWithin(top, real)) return undefined;
  const found = await stat(real);
  return found.isFile() && found.size <= maxBytes ? readFile(real) : undefined;
}
