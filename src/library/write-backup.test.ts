import { expect, test } from "vitest";
import { reviseSubtask } from "../plan/edits";
import { readWholeBackup, sourceOf } from "../testing/backups";
import { plan } from "../testing/build-plan";
import { TestEditor } from "../testing/test-editor";
import { writeBackup } from "./write-backup";

const NOW = "2030-01-01T00:00:00.000Z";
const MOST = 10_000;

/** Each edit adds some 3 kB to its history, in characters of three bytes. */
async function edited(name: string, edits: number, characters = 1000) {
  const editor = await TestEditor.open({ ...plan("a"), name });
  for (let edit = 1; edit <= edits; edit++)
    await editor.edit(reviseSubtask("a", { description: `${edit}${"计".repeat(characters)}` }));
  return sourceOf({ name, inBin: false, history: await editor.live.entries() });
}

test("a library that fits is one file, even an empty one", async () => {
  const library = [await edited("One", 1), await edited("Two", 1)];
  expect(await writeBackup(library, NOW, MOST)).toEqual({ files: [expect.any(Blob)], withoutHistory: [] });
  const [empty] = (await writeBackup([], NOW)).files;
  expect(await readWholeBackup(empty)).toEqual({ plans: [], unreadable: [] });
});

test("a larger one is in files that can each be restored, and a plan whose history is too long is there as it is now", async () => {
  const library = await Promise.all([edited("One", 2), edited("Two", 2), edited("Long", 9), edited("Three", 2)]);
  const { files, withoutHistory } = await writeBackup(library, NOW, MOST);
  expect(Math.max(...files.map(({ size }) => size))).toBeLessThanOrEqual(MOST);
  const restored = (await Promise.all(files.map(readWholeBackup))).flatMap(({ plans }) => plans);
  expect(
    restored.map(({ history, state }) => [state.plan.name, history.length, state.plan.subtasks[0].description[0]]),
  ).toEqual([
    ["One", 3, "2"],
    ["Two", 3, "2"],
    ["Long", 1, "9"],
    ["Three", 3, "2"],
  ]);
  expect(withoutHistory).toEqual(["Long"]);
});

test("a plan that no backup could hold is named", async () => {
  const library = [await edited("Huge", 1, 4000)];
  await expect(writeBackup(library, NOW, MOST)).rejects.toThrow("“Huge” is too large for a backup");
});
