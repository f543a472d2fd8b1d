import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { arrows, plan } from "../testing/build-plan";
import { ModelServer } from "../testing/model-server";
import { reply, revision, step } from "../testing/replies";
import { Refusal, revisePlan } from "./index";

let model = null;
let home = "";
let chosen = {};

beforeEach(async () => {
  model = await ModelServer.start();
  home = mkdtempSync(join(tmpdir(), "planvas-"));
  for (const name of Object.keys(process.env)) if (/^(OPENAI|PLANVAS)_/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv("PLANVAS_HOME", home);
  chosen = { baseUrl: model.url, model: "big" };
});
afterEach(() => {
  vi.unstubAllEnvs();
  model.close();
  rmSync(home, { recursive: true });
});

test("gives the revised plan, what changed and what it cost, and leaves its source alone", async () => {
  model.on("revision", revision([step("x", "b")]));
  const source = plan("a>b");
  const { plan: revised, ...rest } = await revisePlan(source, "Add a check", chosen);
  expect(arrows(revised)).toBe("a>b b>x");
  expect(rest).toEqual({
    reason: "Reason to revise.",
    changes: [{ id: "x", kind: "added" }],
    usage: { input: 100, output: 20 },
  });
  expect(source).toEqual(plan("a>b"));
});

test("corrects assumptions and passages, but with named subtasks only theirs", async () => {
  const source = { ...plan("a", { a: { state: "DONE", outcome: "Go by bus." } }), assumptions: ["By road"] };
  const rewrite = [{ id: "a", old: "bus", new: "train" }];
  model.on("revision", reply("By rail.", { rewrite, assumptions: [{ old: "By road", new: "By rail" }] }));
  expect(await revisePlan(source, "By rail", chosen)).toMatchObject({
    plan: { assumptions: ["By rail"], subtasks: [{ outcome: "Go by train." }] },
    changes: [{ id: "a", kind: "changed" }],
  });
  await expect(revisePlan(source, { instruction: "By rail", subtasks: ["a"] }, chosen)).rejects.toThrow(
    /more than the selected/,
  );
});

test("a patch that lies wholly outside the named subtasks changes nothing", async () => {
  model.on("revision", revision([], ["a"]));
  const revised = await revisePlan(plan("a>b"), { instruction: "Simplify", subtasks: ["b"] }, chosen);
  expect(revised).toMatchObject({ plan: plan("a>b"), changes: [] });
});

test.each([[""], [7], [{ text: "Fix" }], [{ instruction: "Fix", subtasks: ["zz"] }], [{}]])(
  "the request %j is refused before any call",
  async (request) => {
    await expect(revisePlan(plan("a"), request, chosen)).rejects.toThrow(Refusal);
    expect(model.requests).toEqual([]);
  },
);
