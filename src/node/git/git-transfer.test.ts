import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gitProject } from "../../testing/git-project";
import { gitIn } from "../../testing/git-repository";
import { cloneId } from "./clone-id";
import { gitTransfer } from "./git-transfer";

test("an unpushed commit with a binary file travels between clones, but not without its parent", async () => {
  const { folder, user, base } = await gitProject();
  gitIn(folder, "clone", "--quiet", "--template=", user.root, "clone");
  const clone = join(folder, "clone");
  const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  writeFileSync(join(user.root, "all.bin"), bytes);
  const [parent, commit] = [user.commit({}), user.commit({ "next.txt": "Next" })];
  const [here, there] = await Promise.all([gitTransfer(user.root), gitTransfer(clone)]);
  expect([here.identity, there.identity]).toEqual([base, base]);

  await expect(there.unpack(await here.pack([commit], [parent]), [commit])).rejects.toThrow("git rev-list failed");
  expect(gitIn(clone, "for-each-ref", "refs/planvas")).toBe("");
  await there.unpack(await here.pack([commit], ["f".repeat(40), ...(await there.recentCommits())]), [commit]);
  gitIn(clone, "checkout", "--quiet", `refs/planvas/commits/${commit}`);
  const ids = await Promise.all([user.root, user.root, clone].map(cloneId));
  expect([ids[0] === ids[1], ids[0] === ids[2]]).toEqual([true, false]);
  expect(gitIn(clone, "hash-object", "all.bin")).toBe(user.git("hash-object", "all.bin"));

  gitIn(folder, "clone", "--quiet", "--template=", "--depth=1", `file://${user.root}`, "shallow");
  await expect(gitTransfer(join(folder, "shallow"))).rejects.toThrow("git fetch --unshallow");
});

test("a commit that adds a key is not packed, though one that the repository already had is no obstacle", async () => {
  const { user, base } = await gitProject({ "test.env": "PASSWORD=for-the-tests\n" });
  const { pack } = await gitTransfer(user.root, ["for-the-tests", "sk-of-the-worker"]);
  await pack([user.commit({ "test.env": "PASSWORD=for-the-tests\nPORT=1\n" })], [base]);
  await expect(pack([user.commit({ dump: "\0sk-of-the-worker" })], [base])).rejects.toThrow("worker's keys");
});
