import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Repository, Worktree } from "../../engine/executors/coding/workspace";
import { TestRepository, writeFiles } from "../../testing/git-repository";
import { type Files, MemoryRepository } from "../../testing/memory-repository";
import { openRepository } from "./open-repository";

interface Subject {
  repository: Repository;
  write(worktree: Worktree, files: Files): void;
  read(worktree: Worktree, path: string): string | undefined;
  tipOf(branch: string): string | undefined;
  exists(worktree: Worktree): boolean;
  close(): void;
}

const SUBJECTS: Record<string, () => Promise<Subject>> = {
  async memory() {
    const repository = new MemoryRepository(() => Promise.reject(new Error("It has no shell.")));
    return {
      repository,
      write: ({ folder }, files) => Object.assign(repository.worktrees.get(folder) ?? {}, files),
      read: ({ folder }, path) => repository.worktrees.get(folder)?.[path],
      tipOf: (branch) => repository.branches.get(branch),
      exists: ({ folder }) => repository.worktrees.has(folder),
      close() {},
    };
  },

  async git() {
    const folder = mkdtempSync(join(tmpdir(), "planvas-"));
    const user = new TestRepository({ "README.md": "Hello" }, join(folder, "project"));
    return {
      repository: await openRepository(user.root, { path: join(folder, "home") }),
      write: (worktree, files) => writeFiles(worktree.folder, files),
      read: (worktree, path) => readFileSync(join(worktree.folder, path), "utf8"),
      tipOf: (branch) => user.git("rev-parse", branch),
      exists: (worktree) => user.worktrees().includes(worktree.folder),
      close: () => rmSync(folder, { recursive: true }),
    };
  },
};

describe.each(Object.entries(SUBJECTS))("a repository in %s", (_, make) => {
  let subject: Subject;
  let repository: Repository;
  let base: string;
  beforeAll(async () => {
    subject = await make();
    repository = subject.repository;
    base = await repository.head();
  });
  afterAll(() => subject.close());

  const add = async (parent: string, path: string, text = `${path}\n`) =>
    (await repository.commitFile(parent, path, text, `Add ${path}`)).commit;
  const open = (key: string, { owner = key, commit = base, reuse = false } = {}) =>
    repository.openWorktree({ key, owner, commit, reuse, signal: new AbortController().signal });

  test("commits a file with no checkout, and reads, counts and compares it", async () => {
    const { commit, tree } = await repository.commitFile(base, "docs/a b.md", "One\n", "Add");
    expect(await repository.treeOf(commit)).toBe(tree);
    expect(await repository.readFile(commit, "docs/a b.md")).toBe("One\n");
    expect(await repository.readFile(commit, "docs")).toBeUndefined();
    expect(await repository.readFile(base, "docs/a b.md")).toBeUndefined();
    expect(await repository.stat(base, commit)).toEqual({ files: 1, added: 1, removed: 0 });
    expect(await repository.diff(base, commit)).toMatch(/^\+\+\+ b\/docs\/a b\.md[\s\S]*^\+One$/m);
    expect(await repository.missing(["1".repeat(40), commit, "HEAD", tree])).toEqual(["1".repeat(40), "HEAD", tree]);
    expect(await repository.head()).toBe(base);
  });

  test("a subtask that makes the same change again gets the same commit, so that its dependents share a history", async () => {
    const commits: string[] = [];
    for (const key of ["first-try", "second-try"]) {
      const worktree = await open(key, { owner: "twice" });
      subject.write(worktree, { same: "Same" });
      commits.push((await worktree.commit(key, [base])).commit);
      await worktree.remove();
    }
    expect(commits[1]).toBe(commits[0]);
  });

  test("merges to the same commit each time, and to a commit that contains the other", async () => {
    const [a, b] = [await add(base, "a"), await add(base, "b")];
    const merged = await repository.merge(a, b);
    expect(merged.conflict).toBeUndefined();
    expect([await repository.readFile(merged.commit, "a"), await repository.readFile(merged.commit, "b")]).toEqual([
      "a\n",
      "b\n",
    ]);
    expect(await repository.merge(a, b)).toEqual(merged);
    expect(await repository.merge(a, merged.commit)).toEqual(merged);
    expect(await repository.merge(merged.commit, base)).toEqual(merged);
  });

  test("hands over a conflict with its markers, and keeps its resolution", async () => {
    const [ours, theirs] = [await add(base, "é c", "Ours\n"), await add(base, "é c", "Theirs\n")];
    const { commit, conflict } = await repository.merge(ours, theirs);
    expect(conflict).toEqual({ files: ["é c"], messages: expect.stringMatching(/CONFLICT.* in é c$/) });
    const worktree = await open("conflict", { commit });
    expect(await worktree.withMarkers(["é c", "README.md", "gone"])).toEqual(["é c"]);
    subject.write(worktree, { "é c": "Heading\n=======\n" });
    expect(await worktree.withMarkers(["é c"])).toEqual([]);
    const resolved = await worktree.commit("Merge", [ours, theirs]);
    await worktree.remove();
    await repository.saveMerge(ours, theirs, resolved.commit);
    expect(await repository.merge(ours, theirs)).toEqual(resolved);
    expect(await repository.merge(theirs, resolved.commit)).toEqual(resolved);
  });

  test("makes a commit only for a change, and never commits an attachment", async () => {
    const worktree = await open("commits");
    await worktree.attach("../The spec", "Text");
    expect((await worktree.commit("Nothing", [base])).commit).toBe(base);
    subject.write(worktree, { "new.txt": "New\n" });
    const made = await worktree.commit("First", [base]);
    expect(await worktree.commit("Again", [base])).toEqual(made);
    expect(await repository.stat(base, made.commit)).toMatchObject({ files: 1 });
    await worktree.remove();
    expect(subject.exists(worktree)).toBe(false);
  });

  test("keeps a worktree's files for its key, until it is made again or its owner moves on", async () => {
    const first = await open("one", { owner: "card" });
    subject.write(first, { "README.md": "Edited" });
    await first.close();
    const reused = await open("one", { owner: "card", reuse: true });
    expect([first.isNew, reused.isNew, reused.folder]).toEqual([true, false, first.folder]);
    expect(subject.read(reused, "README.md")).toBe("Edited");
    await reused.close();
    const again = await open("one", { owner: "card" });
    expect([again.isNew, subject.read(again, "README.md")]).toEqual([true, "Hello"]);
    await again.close();
    const next = await open("two", { owner: "card", reuse: true });
    expect([next.isNew, subject.exists(next), subject.exists(first)]).toEqual([true, true, false]);
    await next.remove();
  });

  test("delivers to a free name, and moves only the previous delivery", async () => {
    const [first, second] = [await add(base, "first"), await add(base, "second")];
    expect(await repository.deliver(first, { name: "result", exact: true })).toBe("result");
    await expect(repository.checkBranch("result")).rejects.toThrow("The branch result exists already.");
    await expect(repository.deliver(second, { name: "result", exact: true })).rejects.toThrow("exists already");
    expect(await repository.deliver(second, { name: "result", exact: false })).toBe("result-2");
    await expect(repository.checkBranch("result", { branch: "result", commit: second })).rejects.toThrow(
      "exists already",
    );
    expect(subject.tipOf("result")).toBe(first);
    await repository.deliver(second, { name: "result", exact: true, previous: { branch: "result", commit: first } });
    expect(subject.tipOf("result")).toBe(second);
  });

  test("keeps progress until it is cleared", async () => {
    await repository.writeProgress("../job", { session: "s" });
    expect([await repository.readProgress("../job"), await repository.readProgress("job")]).toEqual([
      { session: "s" },
      undefined,
    ]);
    await repository.writeProgress("../job", undefined);
    expect(await repository.readProgress("../job")).toBeUndefined();
  });
});
