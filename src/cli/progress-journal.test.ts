import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { plan, states } from "../testing/build-plan";
import { freshForEachTest, model, workspace } from "../testing/each-test";
import { companyIn, rowsPlan, sizeReply } from "../testing/rows";

freshForEachTest();

const RUN = ["run", "plan.json", "-o", "plan.json", "--concurrency", "1"];
const path = (name = "plan.json") => join(workspace.dir, name);
const read = () => JSON.parse(readFileSync(path(), "utf8"));
const write = (content) => writeFileSync(path(), JSON.stringify(content));
const files = () => readdirSync(workspace.dir).filter((name) => name.startsWith("plan."));
const large = (drawn) => ({ ...drawn, notes: "Padding. ".repeat(10_000) });

async function killDuring(isCall) {
  const { child, ended } = workspace.start(RUN, model.env);
  await vi.waitUntil(() => model.requests.some(isCall), { timeout: 30_000 });
  child.kill("SIGKILL");
  await ended;
  model.requests.length = 0;
}

test("a killed run of a large plan has its outcomes in a journal, which every command takes in", async () => {
  write(large(plan("a>b>c>d")));
  const release = model.hold("c");
  await killDuring(({ about }) => about === "c");
  release();
  expect([files(), read().subtasks[0].state]).toEqual([["plan.json", "plan.json.journal"], "TODO"]);

  // A line that the kill cut short is skipped, and an outcome that a person has written since stays.
  appendFileSync(path("plan.json.journal"), '{"plan": "test-plan", "subt');
  const edited = read();
  Object.assign(edited.subtasks[1], { state: "DONE", outcome: "By hand" });
  write(edited);
  const converted = await workspace.run(["convert", "plan.json"]);
  expect(converted.stderr).toContain("plan.json.journal");
  expect(JSON.parse(converted.stdout).subtasks.map(({ outcome }) => outcome)).toEqual([
    "Outcome of a",
    "By hand",
    undefined,
    undefined,
  ]);

  expect((await workspace.run(RUN, model.env)).code).toBe(0);
  expect([model.order, files()]).toEqual([["c", "d"], ["plan.json"]]);
  expect(states(read())).toEqual({ a: "DONE", b: "DONE", c: "DONE", d: "DONE" });
});

test("the file of a long plan catches up with its journal while a call is under way", async () => {
  write(plan(`${Array.from({ length: 20 }, (_, step) => `s${step}`).join(">")}>last`));
  const release = model.hold("last");
  const ended = workspace.run(RUN, model.env);
  await vi.waitUntil(() => states(read()).s19 === "DONE" && files().length === 1, { timeout: 25_000 });
  release();
  expect([(await ended).code, read().outcome, files()]).toEqual([0, "Outcome of last", ["plan.json"]]);
});

test("a kill in a step for each row repeats only the row that was under way", async () => {
  write(large(rowsPlan(5)));
  model.on("item", (request) => ({
    text: sizeReply(request),
    fault: companyIn(request) === "c4" ? "stall" : undefined,
  }));
  await killDuring((request) => companyIn(request) === "c4");
  model.on("item", sizeReply);
  expect((await workspace.run(RUN, model.env)).code).toBe(0);
  expect(model.requests.map(companyIn)).toEqual(["c4", "c5"]);
  expect(read().outcome.match(/size of c\d/g)).toHaveLength(5);
});

test("a journal is not applied to another plan that has taken its file's place", async () => {
  write(plan("a"));
  const subtasks = [{ id: "a", fields: { state: "DONE", outcome: "Other" } }];
  writeFileSync(path("plan.json.journal"), JSON.stringify({ plan: "another", fields: {}, subtasks }));
  await workspace.run(RUN, model.env);
  expect([read().outcome, files()]).toEqual(["Outcome of a", ["plan.json"]]);
});
