import { expect, test } from "vitest";
import { allow } from "../engine/scheduler/actions";
import type { Plan } from "../plan/schema";
import { plan } from "../testing/build-plan";
import { verdict } from "../testing/replies";
import { TestEditor } from "../testing/test-editor";
import { diagnosticsOf } from "./diagnostics";

async function diagnose(drawn: Plan, script: (editor: TestEditor) => unknown = () => {}) {
  const editor = await TestEditor.open(drawn);
  await allow(editor.live, { autoAccept: true });
  await script(editor);
  await editor.approveAndRun();
  return diagnosticsOf(editor.live.state);
}

const reviewed = (drawing: string, more = {}) => ({ ...plan(drawing), settings: { review: "always", ...more } });
const rewrite = (id: string) =>
  JSON.stringify({ action: "replan", reason: "New facts.", upsert: [{ id, description: "Anew" }] });

test("an ordinary run has none, even with every subtask reviewed or with one replan", async () => {
  expect(await diagnose(reviewed("a>b>c>d>e>f>g"))).toEqual([]);
  const oneReview = plan("a>b", { a: { complexity: "high" } });
  expect(await diagnose(oneReview, ({ model }) => model.on("verdict a", rewrite("b")))).toEqual([]);
});

test("replans after more than half of the reviews mean a coarse plan", async () => {
  const script = ({ model }: TestEditor) => model.on("verdict a", rewrite("b")).on("verdict b", rewrite("c"));
  expect(await diagnose(reviewed("a>b>c"), script)).toEqual([
    expect.stringMatching(/2 of 3 reviews.*smaller subtasks/),
  ]);
  expect(await diagnose(reviewed("a>b>c>d"), script)).toEqual([]);
});

test("a long run of reviews that change nothing suggests a cheaper mode, unless they were unreadable", async () => {
  const long = reviewed("a>b>c>d>e>f>g>h");
  expect(await diagnose(long)).toEqual([expect.stringMatching(/^8 reviews changed nothing.*fewer subtasks/)]);
  expect(await diagnose(long, ({ model }) => model.on("verdict", "No idea"))).toEqual([]);
});

test("each limit that was reached is named once", async () => {
  const capped = reviewed("a>b>c>d", { maxReplans: 0, coverage: true, coverageRounds: 1 });
  const found = await diagnose(capped, ({ model }) =>
    model.on("verdict a", rewrite("d")).on("verdict b", rewrite("d")).on("coverage", '{"coverage": 0.6}'),
  );
  expect(found).toEqual([expect.stringContaining("limit of 0 changes"), expect.stringContaining("limit of 1 round")]);
  const spent = await diagnose(plan("a>b"), ({ live }) => allow(live, { budget: { tokens: 10 } }));
  expect(spent).toEqual([expect.stringContaining("budget")]);
});

const DATABASES = "Compare three vector databases for a small team";
const TRIP = "帮我规划一个杭州三天的旅行，预算三千元，喜欢博物馆和美食";

test.each([
  [DATABASES, "Qdrant is the database that suits teams like yours, in this comparison. ".repeat(4), false],
  [DATABASES, "Knead the dough, let it rise overnight and bake it in a hot oven. ".repeat(4), true],
  [DATABASES, "Qdrant.", false],
  ["Write a poem", "The sea is calm tonight, the tide is full, the moon lies fair. ".repeat(4), false],
  [TRIP, "第一天到杭州游西湖，下午参观浙江省博物馆，晚上去河坊街品尝美食。".repeat(3), false],
  [TRIP, "先把面团揉好，放在温暖的地方发酵，然后放进烤箱，烤到表面金黄即可。".repeat(3), true],
])("for the goal %s, whether %s has drifted: %s", async (description, answer, drifted) => {
  const found = await diagnose({ ...plan("a"), description }, ({ model }) => model.on("a", answer));
  expect(found).toEqual(drifted ? [expect.stringContaining("may have strayed")] : []);
});

test("a replan that removes the ending, so that an earlier outcome passes for the answer, is reported", async () => {
  const editor = await TestEditor.with({ review: "always" }, plan("hotel>itinerary"));
  editor.model.on("verdict hotel", verdict("replan", { remove: ["itinerary"] }));
  await editor.approveAndRun();
  expect(diagnosticsOf(editor.live.state)).toEqual([
    "A replan removed “Step itinerary”, so the answer is only the outcome of “Step hotel”.",
  ]);
});
