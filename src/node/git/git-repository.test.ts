import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { gitProject } from "../../testing/git-project";
import { gitIn } from "../../testing/git-repository";
import { openRepository } from "./open-repository";

test("a folder where no work can be done is refused, with the way on", async () => {
  const { folder, home, user } = await gitProject();
  const opening = (path: string) => expect(openRepository(join(folder, path), home)).rejects;
  gitIn(folder, "init", "--quiet", "--template=", "empty");
  gitIn(folder, "init", "--quiet", "--template=", "--bare", "bare");
  await opening("nowhere").toThrow("There is no folder");
  await opening("empty").toThrow("has no commit yet");
  await opening("bare").toThrow("is a bare repository");
  mkdirSync(join(folder, "plain"));
  vi.stubEnv("GIT_CEILING_DIRECTORIES", folder);
  await opening("plain").toThrow("is not in a git repository. Choose one, or run git init");
  vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
  await opening("project").toThrow(`If you do, run: git config --global --add safe.directory ${user.root}`);
  vi.stubEnv("PATH", folder);
  await opening("project").toThrow("need git, which was not found. Install it");
  writeFileSync(join(folder, "git"), "#!/bin/sh\necho 'git version 2.37.1 (Apple Git-137.1)'", { mode: 0o755 });
  await opening("project").toThrow("need git 2.38 or later, and this is 2.37.1.");
});

test("text from a plan is never an option, a pattern or a revision", async () => {
  const { repository, base, open, user } = await gitProject({ "a.md": "A", "*.md": "Star" });
  for (const text of ["--output=x", "HEAD"]) {
    const calls = [
      repository.diff(text, base),
      repository.merge(base, text),
      repository.treeOf(text),
      open({ commit: text }),
    ];
    await Promise.all(calls.map((call) => expect(call).rejects.toThrow("is not the full id of a commit")));
  }
  const paths = ["*.md", "?.md", ":/a.md", "../a.md", "/a.md", ""];
  expect(await Promise.all(paths.map((path) => repository.readFile(base, path)))).toEqual(["Star", ...Array(5)]);
  await expect(repository.commitFile(base, "../a.md", "", "Tick")).rejects.toThrow("not a path inside");
  await expect(repository.commitFile(base, ".git/config", "", "Tick")).rejects.toThrow("Invalid path");
  for (const name of ["", "-f", "HEAD", "@{-1}", "a b", "a..b", "a\ndelete refs/heads/main", "a\0", "refs/heads/main"])
    await expect(repository.deliver(base, { name, exact: false })).rejects.toThrow("is not a valid name for a branch");
  expect(user.branches()).toEqual(["main"]);
});

test("a later run finds a resolved merge, in either order", async () => {
  const { repository, base, user, home } = await gitProject();
  const [ours, theirs] = [(await repository.commitFile(base, "a", "1", "Add")).commit, user.commit({ a: "2" })];
  const resolved = await repository.commitFile((await repository.merge(ours, theirs)).commit, "a", "3", "Resolve");
  await repository.saveMerge(ours, theirs, resolved.commit);
  expect(await (await openRepository(user.root, home)).merge(theirs, ours)).toEqual(resolved);
});

test("a diff finds renames, and has no binary content", async () => {
  const { repository, base, user } = await gitProject({ old: "One\nTwo\n" });
  user.git("mv", "old", "new");
  const commit = user.commit({ picture: "\0secret" });
  expect(await repository.stat(base, commit)).toEqual({ files: 2, added: 0, removed: 0 });
  expect(await repository.diff(base, commit)).toMatch(/rename to new\n[\s\S]*Binary files .* differ\n$/);
});

test("a delivery moves no branch that Planvas did not make, or that has been moved or checked out", async () => {
  const { repository, base, user } = await gitProject();
  const { commit } = await repository.commitFile(base, "a", "", "Add");
  const again = (branch: string, at: string) =>
    repository.deliver(commit, { name: branch, exact: true, previous: { branch, commit: at } });
  user.git("branch", "planvas");
  await expect(again("planvas", base)).rejects.toThrow("The branch planvas exists already. Choose another name");
  await expect(repository.checkBranch("planvas/x")).rejects.toThrow("git cannot have planvas/x beside it");
  expect(await repository.deliver(base, { name: "planvas/x", exact: false })).toBe("planvas-x");
  expect(await repository.deliver(base, { name: "planvas/x", exact: false })).toBe("planvas-x");
  user.git("switch", "--quiet", "planvas-x");
  await expect(again("planvas-x", base)).rejects.toThrow(`is checked out in ${user.root}`);
  const theirs = user.commit({ theirs: "" });
  user.git("switch", "--quiet", "main");
  for (const at of [base, theirs]) await expect(again("planvas-x", at)).rejects.toThrow("exists already");
  expect(user.git("rev-parse", "planvas", "planvas-x")).toBe(`${base}\n${theirs}`);
});

describe("merging into the checkout", () => {
  test("fast-forwards, or makes a merge commit", async () => {
    const { repository, base, user } = await gitProject();
    user.git("config", "branch.main.mergeOptions", "--squash --no-ff");
    const [a, b] = [
      await repository.commitFile(base, "a", "", "Add"),
      await repository.commitFile(base, "b", "", "Add"),
    ];
    expect(await repository.mergeIntoCheckout(a.commit)).toEqual({ branch: "main", commit: a.commit });
    await repository.deliver(b.commit, { name: "result", exact: true });
    const { commit } = await repository.mergeIntoCheckout(b.commit);
    expect(await repository.status()).toEqual({ branch: "main", head: commit, uncommitted: [] });
    expect(user.git("log", "-1", "--format=%s %P")).toBe(`Merge branch 'result' ${a.commit} ${b.commit}`);
    expect(user.git("ls-files")).toBe("README.md\na\nb");
  });

  test("changes nothing unless the checkout is clean, on a branch, at rest and free of conflicts", async () => {
    const { repository, base, user } = await gitProject({ "README.md": "Hello", ".gitignore": ".env\n" });
    const { commit } = await repository.commitFile(base, "README.md", "Result", "Edit");
    const merging = (result = commit) => expect(repository.mergeIntoCheckout(result)).rejects;
    user.write({ "README.md": "Mine", ".env": "Mine" });
    await merging().toThrow("uncommitted changes in README.md");
    const head = user.commit({});
    await merging().toThrow("conflicts with main in README.md, so nothing was changed");
    await merging((await repository.commitFile(head, ".env", "Theirs", "Add")).commit).toThrow(".env");
    user.write({ ".git/CHERRY_PICK_HEAD": base });
    await merging().toThrow("A cherry-pick is under way");
    rmSync(join(user.root, ".git/CHERRY_PICK_HEAD"));
    expect(await repository.status()).toEqual({ branch: "main", head, uncommitted: [] });
    user.git("switch", "--quiet", "--detach");
    await merging().toThrow("is on no branch");
  });
});
