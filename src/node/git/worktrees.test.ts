import { execSync } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Worktree } from "../../engine/executors/coding/workspace";
import { gitProject } from "../../testing/git-project";
import { gitIn, TestRepository, writeFiles } from "../../testing/git-repository";
import { isRunning } from "../../testing/scripted-agents";
import { endProcessTree, startProcessTree } from "../processes/end-process-tree";
import { openRepository } from "./open-repository";

const read = (...path: string[]) => readFileSync(join(...path), "utf8");

/** Does what an agent with a shell might. */
function shell({ folder }: Worktree, script: string): void {
  const git = 'git() { command git -c user.name=Agent -c user.email=agent@example.com "$@"; }';
  execSync(`set -e; ${git}; ${script}`, { cwd: folder, stdio: "pipe" });
}

describe("a commit", () => {
  test("leaves the user's work alone and runs no hook, whatever git's configuration and environment", async () => {
    const { user, home, base, folder } = await gitProject({ "src/a.txt": "One\n\nTwo\n", "b.txt": "B\n" });
    const linked = join(folder, "linked");
    user.git("worktree", "add", "--quiet", "-b", "side", linked);
    user.write({ "b.txt": "Stashed\n" });
    user.git("stash");
    user.write({ "b.txt": "Staged\n" });
    user.git("add", "b.txt");
    const hooks = ["post-checkout", "pre-commit", "post-index-change", "reference-transaction"];
    user.write({ ".git/hooks/keep": "" });
    for (const hook of hooks)
      writeFileSync(join(user.root, ".git/hooks", hook), `#!/bin/sh\ntouch ${folder}/ran`, { mode: 0o755 });
    const odd = `[commit]\ngpgsign\n[gpg]\nprogram = false\n[user]\nuseConfigOnly\n[color]\nui = always
[diff]\nnoprefix\nexternal = false\nsuppressBlankEmpty\n[core]\nautocrlf\nsafecrlf\nsplitIndex\nignoreStat\nsparseCheckout\n`;
    user.write({
      ".git/config": read(user.root, ".git/config") + odd,
      ".git/worktrees/linked/info/sparse-checkout": "/src\n",
    });
    vi.stubEnv("GIT_DIR", join(user.root, ".git")).stubEnv("GIT_INDEX_FILE", join(user.root, ".git/index"));
    const state = () =>
      [
        "b.txt",
        ".git/index",
        ".git/config",
        ".git/HEAD",
        ".git/refs/stash",
        ".git/refs/heads/main",
        ".git/worktrees/linked/index",
      ].map((file) => read(user.root, file));
    const before = state();

    const repository = await openRepository(join(linked, "src"), home);
    expect(await repository.status()).toMatchObject({ branch: "side", head: base });
    const { signal } = new AbortController();
    const worktree = await repository.openWorktree({ key: "k", owner: "k", commit: base, reuse: false, signal });
    expect([repository.root, existsSync(join(worktree.folder, "b.txt"))]).toEqual([linked, true]);
    writeFiles(worktree.folder, { "src/a.txt": "One\n\nThree\n" });
    const { commit } = await worktree.commit("--amend $(touch x)\n\n# Body", [base]);
    await worktree.remove();

    expect(await repository.diff(base, commit)).toContain("+++ b/src/a.txt\n@@ -1,3 +1,3 @@\n One\n \n-Two\n+Three\n");
    expect(user.git("log", "-1", "--format=%an %B", commit)).toBe("Planvas --amend $(touch x)\n\n# Body");
    expect(user.git("for-each-ref", "--contains", commit, "--format=%(refname)")).toMatch(
      /^refs\/planvas\/changes\/\w+$/,
    );
    expect(state()).toEqual(before);
    expect(existsSync(join(folder, "ran"))).toBe(false);
    expect(statSync(join(home.path, "worktrees")).mode & 0o077).toBe(0);
  });

  test("has the files, whatever the agent did with git", async () => {
    const { user, base, open, leftovers } = await gitProject({
      hidden: "1",
      "dir/x": "1",
      file: "1",
      built: "1",
      ".gitignore": "*.log\n",
    });
    user.git("config", "user.name", "Grace");
    const worktree = await open();
    shell(
      worktree,
      `git switch -qc own; echo 2 > forced.log; echo 2 > ignored.log; git add -f forced.log; git commit -qm Own
      git switch -q --detach; git commit -q --allow-empty -m Detached
      git update-index --assume-unchanged hidden; echo 2 > hidden
      echo built >> .gitignore; git rm -q --cached built
      rm -r dir file; ln -s elsewhere dir; git init -q file; echo 2 > file/y; git init -q file/inner; echo 2 > file/inner/z
      git -C file/inner add z; git -C file/inner commit -qm Inner; echo 2 > file/inner/z.log
      echo 2 > ./-rf; echo 2 > ':(glob)*'; touch "$(git rev-parse --git-dir)/index.lock"`,
    );
    const [own, detached] = [user.git("rev-parse", "own"), gitIn(worktree.folder, "rev-parse", "HEAD")];
    const { commit } = await worktree.commit("Work", [base]);
    await worktree.remove();
    expect(user.pathsAt(commit)).toEqual([
      "-rf",
      ".gitignore",
      ":(glob)*",
      "dir",
      "file/inner/z",
      "file/y",
      "forced.log",
      "hidden",
    ]);
    expect(user.show(commit, "hidden")).toBe("2");
    expect(user.git("log", "-1", "--format=%an %P", commit)).toBe(`Grace ${base}`);
    expect([user.git("rev-parse", "own"), ...leftovers()]).toEqual([own, detached]);
  });

  test.runIf(process.platform === "linux")("has a file whose name is not UTF-8", async () => {
    const { user, base, open } = await gitProject();
    const worktree = await open();
    writeFileSync(Buffer.from(`${worktree.folder}/caf\xe9`, "latin1"), "");
    const { commit } = await worktree.commit("Work", [base]);
    expect(user.git("diff", "--name-only", base, commit)).toBe('"caf\\351"');
    await worktree.close();
  });

  test("lacks included files, and what a setup or a check left unless it is changed again", async () => {
    const { user, base, open, leftovers } = await gitProject({
      ".worktreeinclude": ".env\nlocal/\n",
      ".gitignore": ".env\n",
      lock: "1",
      old: "1",
    });
    user.write({ ".env": "SECRET=1", "local/é.json": "{}", "notes.txt": "Mine" });
    const first = await open();
    expect(readdirSync(first.folder).sort()).toEqual([
      ".env",
      ".git",
      ".gitignore",
      ".worktreeinclude",
      "local",
      "lock",
      "old",
    ]);
    writeFiles(first.folder, { work: "Agent", ".gitignore": "" });
    await first.withoutCommitting(async () =>
      shell(first, "echo 2 > lock; rm old; echo 1 > report; echo 1 > again; echo Check > work"),
    );
    await first.close();
    const worktree = await open();
    shell(worktree, "echo Again > again; git add --all");
    const { commit } = await worktree.commit("Work", [base]);
    await worktree.remove();
    expect(user.git("diff", "--name-only", base, commit).split("\n")).toEqual([".gitignore", "again", "work"]);
    expect([user.show(commit, "work"), ...leftovers()]).toEqual(["Agent"]);
  });

  test("passes files through filters, as Git LFS needs", async () => {
    const { user, open } = await gitProject({ ".gitattributes": "*.bin filter=upper\n", "a.bin": "stored" });
    user.git("config", "filter.upper.smudge", "tr a-z A-Z");
    user.git("config", "filter.upper.clean", "tr A-Z a-z");
    const worktree = await open();
    expect(read(worktree.folder, "a.bin")).toBe("STORED");
    writeFiles(worktree.folder, { "b.bin": "NEW" });
    expect(user.show((await worktree.commit("Work", [])).commit, "b.bin")).toBe("new");

    user.git("config", "filter.upper.required", "true");
    user.git("config", "filter.upper.clean", "echo No space left on device >&2; false");
    writeFiles(worktree.folder, { "c.bin": "KEPT" });
    await expect(worktree.remove()).rejects.toThrow("The disk is full. Free some space, then resume.");
    expect(read(worktree.folder, "c.bin")).toBe("KEPT");
  });

  test("keeps a submodule as a link, and refuses but never loses an edit inside it", async () => {
    const { user, folder, open, leftovers } = await gitProject();
    const library = new TestRepository({ "lib.txt": "Library" }, join(folder, "library"));
    user.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", library.root, "vendor");
    const base = user.commit({});
    const worktree = await open({ commit: base });
    expect(read(worktree.folder, "vendor/lib.txt")).toBe("Library");
    await worktree.withoutCommitting(async () => writeFiles(worktree.folder, { "vendor/built.o": "" }));
    expect((await worktree.commit("Nothing", [base])).commit).toBe(base);
    writeFiles(worktree.folder, { "vendor/lib.txt": "Edited" });
    await expect(worktree.commit("Work", [base])).rejects.toThrow("changes inside the submodule vendor");
    shell(worktree, "git -C vendor commit -qam Edit");
    await expect(worktree.commit("Work", [base])).rejects.toThrow("changes inside the submodule vendor");
    await worktree.remove();
    expect(leftovers().map((commit) => user.show(commit, "vendor/lib.txt"))).toEqual(["Edited"]);
    expect([read(user.root, "vendor/lib.txt"), ...user.worktrees()]).toEqual(["Library"]);
  });

  test("is refused for a worktree that was deleted under its agent, rather than deleting every file", async () => {
    const { base, open } = await gitProject();
    const worktree = await open();
    rmSync(worktree.folder, { recursive: true });
    writeFiles(worktree.folder, { late: "" });
    await expect(worktree.commit("Work", [base])).rejects.toThrow("has been deleted. Resume to make it again.");
    await worktree.close();
  });
});

describe("a worktree", () => {
  test("is one of many that are made at once, and is locked only while it is held", async () => {
    const { user, open } = await gitProject();
    const [held, ...rest] = await Promise.all(["a", "b", "c", "d"].map((key) => open({ key, owner: "same" })));
    expect(user.git("worktree", "list", "--porcelain").match(/^detached\nlocked/gm)).toHaveLength(4);
    let now = Date.now();
    const clock = vi.spyOn(Date, "now").mockImplementation(() => (now += 2000));
    await expect(open({ key: "a" }).finally(() => clock.mockRestore())).rejects.toThrow(
      "Another run is doing the same subtask",
    );
    await Promise.all([held?.close(), ...rest.map((worktree) => worktree.remove())]);
    expect(user.git("worktree", "list", "--porcelain")).not.toContain("locked");
    expect(user.worktrees()).toEqual([held?.folder]);
  });

  const markHalfDone = (folder: string) =>
    writeFileSync(`${folder}.json`, JSON.stringify({ ...JSON.parse(read(`${folder}.json`)), isWhole: false }));

  test.each<[string, (folder: string, admin: string) => void, string[]]>([
    ["was deleted by hand", (folder) => rmSync(folder, { recursive: true }), []],
    ["was half made", (folder, admin) => [markHalfDone(folder), writeFileSync(join(admin, "commondir"), "")], []],
    ["was half removed", (folder) => [markHalfDone(folder), rmSync(join(folder, ".git"))], []],
    ["git has forgotten", (_, admin) => rmSync(admin, { recursive: true }), ["Work"]],
    ["has a damaged record", (folder) => writeFileSync(`${folder}.json`, "{"), ["Hello", "Work"]],
    ["has a damaged index", (folder) => writeFileSync(`${folder}.index`, "damaged"), ["Work"]],
  ])("that %s is made again, and the user's own are kept", async (_, damage, kept) => {
    const { user, folder, open, leftovers } = await gitProject();
    const unplugged = join(folder, "unplugged");
    user.git("worktree", "add", "--quiet", "--detach", unplugged);
    rmSync(unplugged, { recursive: true });
    const first = await open();
    writeFiles(first.folder, { "README.md": "Work" });
    await first.close();
    damage(first.folder, join(user.root, ".git/worktrees", basename(first.folder)));
    const worktree = await open();
    expect([worktree.isNew, read(worktree.folder, "README.md")]).toEqual([true, "Hello\n"]);
    expect(user.worktrees().sort()).toEqual([worktree.folder, unplugged]);
    expect(
      leftovers()
        .map((commit) => user.show(commit, "README.md"))
        .sort(),
    ).toEqual(kept);
    await worktree.close();
  });

  test("is taken up after a kill during a check, without its processes, locks and by-products", async () => {
    const { user, base, open, leftovers } = await gitProject();
    const first = await open();
    const left = startProcessTree("sleep", ["600"], { cwd: first.folder, env: process.env });
    onTestFinished(() => endProcessTree(left));
    writeFiles(first.folder, { work: "" });
    await new Promise<void>((started) => first.withoutCommitting(() => new Promise(() => started())));
    shell(first, `touch report ${first.folder}.index.lock "$(git rev-parse --git-dir)/index.lock"`);
    await first.close();

    const exited = once(left, "exit");
    const worktree = await open();
    expect([worktree.isNew, isRunning(left.pid ?? 0)]).toEqual([false, false]);
    await exited;
    shell(worktree, "git add work");
    expect(user.pathsAt((await worktree.commit("Work", [base])).commit)).toEqual(["README.md", "work"]);
    expect(leftovers().map((commit) => user.pathsAt(commit))).toEqual([["README.md", "report", "work"]]);
    await worktree.close();
  });

  test("that is long abandoned is committed and removed", async () => {
    const { user, open, leftovers } = await gitProject();
    const [old, recent] = [await open({ key: "old" }), await open({ key: "recent" })];
    writeFiles(old.folder, { "README.md": "Old" });
    await Promise.all([old.close(), recent.close()]);
    utimesSync(`${old.folder}.json`, 0, 0);
    await (await open()).remove();
    expect(user.worktrees()).toEqual([recent.folder]);
    expect(readdirSync(dirname(old.folder)).filter((name) => !name.startsWith(basename(recent.folder)))).toEqual([]);
    expect(leftovers().map((commit) => user.show(commit, "README.md"))).toEqual(["Old"]);
  });

  test("is never written to through a link", async () => {
    const { user, folder, open } = await gitProject({ ".worktreeinclude": "config/.env\n" });
    writeFiles(folder, { "outside/keep": "" });
    for (const link of ["config", ".planvas-attachments"]) symlinkSync(join(folder, "outside"), join(user.root, link));
    const commit = user.commit({});
    user.git("rm", "--quiet", "config");
    user.write({ "config/.env": "SECRET=1" });
    const worktree = await open({ commit });
    expect(read(worktree.folder, await worktree.attach("../../Spec", "Text"))).toBe("Text");
    expect(readdirSync(join(folder, "outside"))).toEqual(["keep"]);
    await worktree.close();
  });
});
