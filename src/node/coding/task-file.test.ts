import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { TestRepository } from "../../testing/git-repository";
import { taskFileContext } from "./task-file";

const TASKS = "- [ ] T001 Cart\n- [ ] T002 Pay\n";
const outside = new TestRepository({ "secret.md": "Secret", "tasks.md": TASKS });
const repository = new TestRepository({ ".gitignore": ".taskmaster/\n.env\n" });
afterAll(() => {
  for (const one of [outside, repository]) one.remove();
});

async function contextOf(path: string, files: Record<string, string>) {
  repository.write(files);
  const { documents, ...rest } = await taskFileContext(join(repository.root, path), repository.root);
  return { names: documents.map(({ name }) => name), ...rest };
}

test("a Spec Kit file gets its documents, but none that is too large or linked from elsewhere", async () => {
  repository.write({ ".env": "KEY=1", "a/contracts/v1/api.yaml": "paths:", "a/notes.md": "Other" });
  symlinkSync(join(outside.root, "secret.md"), join(repository.root, "a/plan.md"));
  symlinkSync(outside.root, join(repository.root, "a/contracts/more"));
  symlinkSync("../.env", join(repository.root, "a/data-model.md"));
  const files = { "a/tasks.md": TASKS, "a/spec.md": "Spec", "a/research.md": "x".repeat(600_000) };
  expect(await contextOf("a/tasks.md", files)).toEqual({
    names: ["a/spec.md", "a/contracts/v1/api.yaml"],
    leftOut: ["a/plan.md", "a/data-model.md", "a/research.md"],
    taskFile: "a/tasks.md",
  });
});

test("a Kiro file gets its requirements and design", async () => {
  const files = { "k/tasks.md": "# Implementation Plan\n- [ ] 1. Cart", "k/design.md": "D", "k/requirements.md": "R" };
  expect((await contextOf("k/tasks.md", files)).names).toEqual(["k/requirements.md", "k/design.md"]);
});

test("an ignored Task Master file gets its documents, and is not ticked, since a merge would overwrite it", async () => {
  const path = ".taskmaster/tasks/tasks.json";
  const files = { [path]: '{"tasks": [{"id": 1, "title": "Cart"}]}', ".taskmaster/docs/prd.txt": "Shop" };
  expect(await contextOf(path, files)).toEqual({ names: [".taskmaster/docs/prd.txt"], leftOut: [] });
});

test("a file outside the repository is not ticked", async () => {
  expect((await taskFileContext(join(outside.root, "tasks.md"), repository.root)).taskFile).toBeUndefined();
});
