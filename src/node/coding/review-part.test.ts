import { chmodSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { answerFingerprint } from "../../engine/journal/fingerprint";
import { REVIEW_ROUTES } from "../../protocol/coding-review";
import { plan } from "../../testing/build-plan";
import { TestRepository } from "../../testing/git-repository";
import { reviewPart } from "./review-part";

const KEY = "0d0c6b1e-5a55-4a43-9d0e-3f1f4c7a9b21";
const numbers = (length: number) => Array.from({ length }, (_, index) => `${index + 1}\n`).join("");

function serve(repository: TestRepository, state = {}) {
  const stateOf = async () => ({ grant: { repository: repository.root }, ...state });
  const { routes } = reviewPart({ path: join(repository.root, "unused") }, stateOf);
  routes.onError((error, c) => c.text(error.message, 400));
  return async (route: keyof typeof REVIEW_ROUTES, query = {}, body = undefined) => {
    const url = `${REVIEW_ROUTES[route]}?${new URLSearchParams({ key: KEY, ...query })}`;
    const response = await routes.request(url, body && { method: "POST", body: JSON.stringify(body) });
    return response.ok ? response.json() : response.text();
  };
}

describe("a diff", () => {
  const ODD = ':(glob)*\t"ü\n1\t2\t';
  const repository = new TestRepository({ edited: numbers(20), gone: "Bye\n", old: numbers(9), tool: "x\n" });
  afterAll(() => repository.remove());
  const from = repository.git("rev-parse", "HEAD");
  const first = repository.commit({ edited: numbers(20).replace("10\n", "-- ten\n"), [ODD]: "a\r\nb" });
  repository.git("mv", "old", "new");
  rmSync(join(repository.root, "gone"));
  chmodSync(join(repository.root, "tool"), 0o755);
  symlinkSync("/somewhere", join(repository.root, "link"));
  writeFileSync(Buffer.concat([Buffer.from(`${repository.root}/latin`), Buffer.of(0xe9)]), "Café\n");
  const to = repository.commit({
    picture: "\0\x01",
    huge: numbers(30_000),
    edited: `${repository.show(first, "edited")}\n21\n`,
  });
  for (const setting of ["color.ui always", "diff.external false", "blame.ignoreRevsFile missing"])
    repository.git("config", ...setting.split(" "));
  const ask = serve(repository);
  const listed = ask("files", { from, to }).then(({ files }) =>
    Object.fromEntries(files.map((one) => [one.path, one])),
  );
  const patchOf = async (path: string, query = {}) => {
    const { before, after } = (await listed)[path];
    return ask("patch", { ...(before && { before: before.id }), ...(after && { after: after.id }), ...query });
  };

  test("lists every kind of change, whatever a file is called", async () => {
    expect(await listed).toMatchObject({
      [ODD]: { added: 2, removed: 0, after: { path: ODD } },
      edited: { added: 2, removed: 1 },
      gone: { removed: 1, before: { path: "gone" } },
      link: { after: { mode: "120000" } },
      new: { added: 0, before: { path: "old" } },
      picture: { binary: true },
      tool: { added: 0, before: { mode: "100644" }, after: { mode: "100755" } },
    });
  });

  test.each([
    [ODD, [["+a\r", "+b", "\\ No newline at end of file"]]],
    ["latin\ufffd", [["+Café"]]],
    ["gone", [["-Bye"]]],
    [
      "edited",
      [
        [" 7", " 8", " 9", "-10", "+-- ten", " 11", " 12", " 13"],
        [" 18", " 19", " 20", "+21"],
      ],
    ],
  ])("has the lines of %j", async (path, lines) => {
    expect((await patchOf(path)).hunks.map((hunk) => hunk.lines)).toEqual(lines);
  });

  test("has a whole file on request, but no huge one", async () => {
    expect((await patchOf("edited", { whole: true })).hunks[0].lines).toHaveLength(22);
    expect(await patchOf("huge")).toEqual({ tooLarge: true });
  });

  test("names the commit that wrote a line, or those that changed a file", async () => {
    const authors = (path: string, query = {}) => ask("authors", { from, to, path, ...query });
    expect(await authors("edited", { line: 10 })).toEqual([first]);
    expect(await authors("edited")).toEqual([to, first]);
    expect([await authors(ODD), await authors(ODD, { line: 1 })]).toEqual([[first], [first]]);
  });

  test("refuses anything but the full id of an object that the allowed repository has", async () => {
    expect(await ask("files", { from: "HEAD", to })).toBe("The request has no valid “from”.");
    expect(await ask("files", { from, to: "1".repeat(40) })).toContain("has no commit 1111111");
    expect(await ask("patch", { after: to })).toContain("does not have that version");
    expect(await ask("patch")).toContain("does not have that version");
    expect(await ask("files", { from, to, key: "../x" })).toBe("The request has no valid “key”.");
    expect(await serve(repository, { grant: undefined })("files", { from, to })).toContain("has no repository here");
  });
});

test("the result is merged only as the user saw it, and its branch's state is told", async ({ onTestFinished }) => {
  const repository = new TestRepository();
  onTestFinished(() => repository.remove());
  const from = repository.git("rev-parse", "HEAD");
  repository.git("switch", "-qc", "result");
  const commit = repository.commit({ made: "" });
  const later = repository.commit({ unseen: "" });
  repository.git("switch", "-q", "main");
  const commitDetails = { tree: commit, from, files: 1, added: 0, removed: 0 };
  const done = { ...plan("a", { a: { assignee: "agent", state: "DONE" } }), commit, commitDetails, branch: "result" };
  const ask = serve(repository, { plan: { ...done, outcome: "Done", fingerprint: answerFingerprint(done) } });
  const request = { commit, into: "main" };

  expect(await serve(repository, { plan: done })("merge", {}, request)).toContain("out of date");
  expect(await ask("merge", {}, { ...request, commit: later })).toContain("no longer the plan's result");
  expect(await ask("merge", {}, { ...request, into: "release" })).toContain("no longer on release");
  repository.write({ "README.md": "Mine" });
  expect(await ask("merge", {}, request)).toContain("uncommitted changes in README.md");
  const state = { branch: "moved", checkout: "main", merged: false, ahead: 0, behind: 0, uncommitted: 1 };
  expect(await ask("branch", { commit })).toEqual(state);

  repository.commit({});
  repository.git("branch", "-D", "result");
  expect(await ask("branch", { commit })).toEqual({ ...state, branch: "deleted", ahead: 1, uncommitted: 0 });
  expect(await ask("merge", {}, request)).toEqual({ head: repository.git("rev-parse", "main") });
  expect(repository.pathsAt("main")).toEqual(["README.md", "made"]);
  expect(await ask("branch", { commit })).toMatchObject({ merged: true });
});
