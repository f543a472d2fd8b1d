import { parsePatch, structuredPatch } from "diff";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { BranchState, ChangedFile, ChangedFiles, FilePatch } from "../../protocol/coding-review";
import { checkedId, type Git } from "./git";

const MAX_FILES = 2000;
const MAX_BLOB_BYTES = 8 * 2 ** 20;
const MAX_PATCH_LENGTH = 2 * 2 ** 20;
const MAX_PATCH_LINES = 20_000;

const NO_FILE = "000000";

export async function changedFiles(git: Git, from: string, to: string): Promise<ChangedFiles> {
  const range = [checkedId(from), checkedId(to)];
  const fields = await git.list(["diff-tree", "-r", "-z", "--find-renames", "--raw", "--numstat", ...range]);
  // A record for each file comes first, and then the counts of each, in the same order. A name is a field of its own.
  const files: ChangedFile[] = [];
  let at = 0;
  const next = () => fields[at++] ?? "";
  while (fields[at]?.startsWith(":")) {
    const [oldMode = "", mode = "", oldId = "", id = "", status] = next().slice(1).split(" ");
    const oldPath = next();
    const path = status?.startsWith("R") ? next() : oldPath;
    const before = oldMode === NO_FILE ? undefined : { path: oldPath, mode: oldMode, id: oldId };
    const after = mode === NO_FILE ? undefined : { path, mode, id };
    files.push({ path, before, after, binary: false, added: 0, removed: 0 });
  }
  for (const file of files) {
    const [counts = "", added, removed] = /^(\S+)\t(\S+)\t/.exec(fields[at] ?? "") ?? [];
    // For a rename, the two names follow as fields.
    at += counts === fields[at] ? 3 : 1;
    Object.assign(file, added === "-" ? { binary: true } : { added: Number(added), removed: Number(removed) });
  }
  return { files: files.slice(0, MAX_FILES), omitted: Math.max(0, files.length - MAX_FILES) };
}

/** Compares two blobs, either of which may be absent. By their ids, so that no name can select another file. */
export async function filePatch(git: Git, before?: string, after?: string, whole = false): Promise<FilePatch> {
  const blobs = [before, after].flatMap((id) => (id === undefined ? [] : checkedId(id)));
  const sizes = await git.line(["cat-file", "--batch-check=%(objecttype) %(objectsize)"], { input: blobs.join("\n") });
  for (const [type, size] of sizes.split("\n").map((line) => line.split(" "))) {
    if (type !== "blob")
      throw new Refusal(msg("{folder} does not have that version of the file.", { folder: git.folder }));
    if (Number(size) > MAX_BLOB_BYTES) return { tooLarge: true };
  }
  const options = ["--no-color", "--no-ext-diff", "--no-textconv", "--text", `-U${whole ? MAX_PATCH_LINES : 3}`];
  const text = await git.run(before && after ? ["diff", ...options, ...blobs] : ["cat-file", "blob", ...blobs]);
  if (text.length > MAX_PATCH_LENGTH || text.split("\n").length > MAX_PATCH_LINES) return { tooLarge: true };
  const patch = before && after ? parsePatch(text)[0] : structuredPatch("", "", before ? text : "", after ? text : "");
  return { hunks: patch?.hunks ?? [] };
}

/** The commit after `from` that wrote a line of `to`, or with no line, all those that changed the file. */
export async function authorsOf(git: Git, from: string, to: string, path: string, line?: number): Promise<string[]> {
  const range = `${checkedId(from)}..${checkedId(to)}`;
  if (line === undefined) {
    const commits = await git.line(["rev-list", "--full-history", "--no-merges", range, "--", path]);
    return commits.split("\n").filter(Boolean);
  }
  const options = ["--porcelain", "--no-textconv", "--no-ignore-revs-file", `-L${line},${line}`];
  return (await git.run(["blame", ...options, range, "--", path])).split(" ", 1);
}

type Position = Pick<BranchState, "branch" | "merged" | "ahead" | "behind">;

/** Where a result stands, to the branch that was made for it and to `head`. */
export async function positionOf(
  git: Git,
  { branch, from, commit }: { branch: string; from: string; commit: string },
  head: string,
): Promise<Position> {
  const commitsIn = async (one: string, without: string) =>
    Number(await git.line(["rev-list", "--count", `${checkedId(without)}..${checkedId(one)}`]));
  const [tip, unmerged, ahead, behind] = await Promise.all([
    // This takes a full name and nothing else, so a plan's text cannot be read as an expression.
    git.attempt(["show-ref", "--verify", "--hash", `refs/heads/${branch}`]),
    commitsIn(commit, head),
    commitsIn(head, commit),
    commitsIn(from, head),
  ]);
  const state = tip.code !== 0 ? "deleted" : tip.stdout.trim() === commit ? "unchanged" : "moved";
  return { branch: state, merged: unmerged === 0, ahead, behind };
}
