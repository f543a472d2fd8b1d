import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { childEnvironment } from "../node/processes/child-environment";

type Files = Record<string, string>;

export function writeFiles(folder: string, files: Files): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** Runs git as a user would, but with none of this machine's configuration. Returns its output, trimmed. */
export function gitIn(folder: string, ...args: string[]): string {
  const env = { ...childEnvironment(), GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  const user = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "maintenance.auto=false"];
  return execFileSync("git", [...user, ...args], { cwd: folder, env, encoding: "utf8", stdio: "pipe" }).trim();
}

/** A real repository with one commit on `main`, in a temporary folder unless it is given one. Call `remove` after. */
export class TestRepository {
  readonly root: string;

  constructor(files: Files = { "README.md": "Hello\n" }, folder = mkdtempSync(join(tmpdir(), "planvas-repo-"))) {
    mkdirSync(folder, { recursive: true });
    this.root = realpathSync(folder);
    this.git("init", "--quiet", "--initial-branch=main", "--template=");
    this.commit(files, "Start");
  }

  git(...args: string[]): string {
    return gitIn(this.root, ...args);
  }

  /** Changes the checkout, and commits nothing. */
  write(files: Files): void {
    writeFiles(this.root, files);
  }

  /** Writes `files`, commits everything in the checkout, and returns the commit. */
  commit(files: Files, message = "Change"): string {
    this.write(files);
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--message", message);
    return this.git("rev-parse", "HEAD");
  }

  /** The paths in a commit or a branch. */
  pathsAt(revision: string): string[] {
    return this.git("ls-tree", "-r", "-z", "--name-only", revision).split("\0").filter(Boolean);
  }

  /** A file's text in a commit or a branch, trimmed. */
  show(revision: string, path: string): string {
    return this.git("show", `${revision}:${path}`);
  }

  branches(): string[] {
    return this.git("for-each-ref", "--format=%(refname:short)", "refs/heads").split("\n");
  }

  /** The folders of its linked worktrees. */
  worktrees(): string[] {
    return (this.git("worktree", "list", "--porcelain").match(/(?<=^worktree ).*/gm) ?? []).slice(1);
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true });
  }
}
