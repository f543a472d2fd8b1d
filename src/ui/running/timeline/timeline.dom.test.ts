import { layered, plan } from "../../../testing/build-plan";
import { expect, expectStates, test } from "../../../testing/dom/fixtures";

const verdict = (action, reason, more = {}) => JSON.stringify({ action, reason, ...more });
const covered = (coverage, ...criticalGaps) =>
  JSON.stringify({ coverage, criticalGaps, optionalGaps: [], subtasks: [] });
const timeline = ({ page }) => page.getByRole("region", { name: "Timeline" });
const toggle = (editor) => timeline(editor).getByRole("button", { name: /^Timeline/ });
const row = (editor, title) => timeline(editor).getByRole("row").filter({ hasText: title });
const slider = ({ page }) => page.getByRole("slider", { name: "Replay the run" });
const replaying = ({ page }) => page.getByRole("status").filter({ hasText: "This is the past" });

async function run(editor, drawn) {
  await editor.import(drawn);
  await editor.button("Approve and run").click();
  await expect(editor.answer).toBeVisible();
}

async function runWithCommand({ editor, model, workspace }, drawn, ...flags) {
  const { stdout } = await workspace.run(["run", "-", ...flags], model.env, JSON.stringify(drawn));
  await editor.import(JSON.parse(stdout));
}

test("scrubbing replays the canvas and changes nothing", async ({ editor }) => {
  const { page } = editor;
  await run(editor, plan("a>b"));
  const before = await editor.export();
  await toggle(editor).click();
  await slider(editor).press("Home");
  await expectStates(editor, { a: "TODO", b: "TODO" });
  await page.keyboard.press("ArrowRight");
  await expectStates(editor, { a: "IN_PROGRESS", b: "TODO" });
  await page.keyboard.press("ArrowRight");
  await expectStates(editor, { a: "DONE", b: "TODO" });
  await expect(slider(editor)).toHaveAttribute("aria-valuetext", /“Step a” is done/);
  await expect(replaying(editor)).toBeVisible();
  expect(await editor.export()).toEqual(before);

  await editor.button("Back to now").click();
  await expectStates(editor, { a: "DONE", b: "DONE" });
  await expect(slider(editor)).toHaveAttribute("aria-valuetext", "Now");

  await slider(editor).press("Home");
  await expectStates(editor, { a: "TODO", b: "TODO" });
  await toggle(editor).click();
  await expectStates(editor, { a: "DONE", b: "DONE" });
});

test("an edit, a rehearsal and a new run each end a replay", async ({ editor }) => {
  await run(editor, plan("a>b"));
  await editor.select("b");
  await toggle(editor).click();
  const actions = [
    () => editor.field("Description").fill("Shorter"),
    () => editor.command("Rehearse"),
    () => editor.button("Approve and run").click(),
  ];
  for (const act of actions) {
    await slider(editor).press("Home");
    await expect(replaying(editor)).toBeVisible();
    await expect(editor.card("a")).toHaveAttribute("data-state", "TODO");
    await act();
    await expect(replaying(editor)).toBeHidden();
    await expect(editor.card("a")).toHaveAttribute("data-state", "DONE");
  }
  await expect(timeline(editor).getByRole("button", { name: "End of run 2" })).toBeVisible();
});

test("after a reload, the timeline and the trace reach back past the journal's snapshot", async ({ editor }) => {
  const { page } = editor;
  await run(editor, { ...layered(6, 8), settings: { review: "always" } });
  await page.reload();
  await toggle(editor).click();
  await expect(row(editor, "Step l0n0").getByRole("button", { name: "Review: go on" })).toBeVisible();
  await expect(page.getByRole("list", { name: "Tips" })).toContainText("48 reviews changed nothing");
  await expect(row(editor, "Combine into one answer")).toHaveCount(0);
  await row(editor, "Step l0n0").getByRole("button").first().press("End");
  await expect(editor.button("Combine into one answer")).toBeFocused();

  const text = await editor.download(editor.button("Download the log"));
  const lines = text.trimEnd().split("\n");
  const types = lines.map((line) => JSON.parse(line).type);
  expect([types[0], types.at(-1)]).toEqual(["created", "run-ended"]);
  expect(types.filter((type) => type === "decided")).toHaveLength(48);
});

test("a plan's file alone tells how coverage grew and why it stopped", async ({ editor, model, workspace }) => {
  model.on("coverage", covered(0.6, "Prices"), covered(0.82, "Support"), covered(0.91));
  await runWithCommand({ editor, model, workspace }, plan("a"), "--coverage");
  await expect(editor.answer).toContainText(/Goal covered: 60% → 82% → 91%.*Low confidence.*meets the aim of 85%/);
  await expect(editor.answer.getByRole("article")).not.toContainText("Goal covered");

  await editor.select("gap-3-1");
  await expect(editor.inspector).toContainText(/Added in round 3, to fill a gap in the answer\s*Support/);
  await editor.page.keyboard.press("Escape");
  await expect(editor.inspector).toContainText(/Why the run ended.*meets the aim.*Critical gap: Prices/);
});

test("a plan's file alone reports a replan, a best effort and an early finish", async ({
  editor,
  model,
  workspace,
}) => {
  const indoors = { id: "museum", name: "Step museum", dependsOn: ["a"] };
  model.on("verdict a", verdict("replan", "A storm is due.", { upsert: [indoors], remove: ["hike"] }));
  model.on("verdict museum", verdict("final", "The day is full.", { answer: "Stay indoors." }));
  const drawn = plan("old>a>hike a>z", { old: { state: "DONE", outcome: "Some", reason: "Best effort. No prices." } });
  model.hold("z");
  await runWithCommand({ editor, model, workspace }, drawn, "--review", "always");
  await expect(editor.answer).toContainText(/Finished early.*Plan changed once.*1 best effort.*1 subtask not needed/);
  await editor.answer.getByText("How it came about").click();
  await expect(editor.answer.getByText("A storm is due.")).toBeVisible();

  await editor.select("z");
  await expect(editor.inspector).toContainText(
    "Not needed. The reviewer found the goal met without it. The day is full.",
  );
  await editor.select("old");
  await expect(editor.inspector.getByRole("status")).toHaveText("Best effort. No prices.");
});

test("a draft shows while it awaits its verdict, and one that is unreadable is flagged once", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  const giveVerdict = model.hold("verdict", "No idea");
  const giveCoverage = model.hold("coverage", covered(0.9));
  await editor.import({ ...plan("a>b"), settings: { review: "always", coverage: true } });
  await editor.select("a");
  await editor.button("Approve and run").click();
  await expect(editor.inspector).toContainText(/Written, and still to be checked\s*Outcome of a/);
  giveVerdict();
  await expect(page.getByText("Checking the answer against the goal")).toBeVisible();
  const flag = page.getByRole("status").filter({ hasText: "The review failed" });
  await flag.getByRole("button", { name: "Dismiss" }).click();
  await expect(flag).toHaveCount(0);
  giveCoverage();
  await expect(editor.answer).toContainText("1 warning");
});

test("drift that cannot be measured leads to Settings", async ({ editor }) => {
  await run(editor, { ...plan("a>b"), settings: { review: "drift" } });
  const flag = editor.page.getByRole("status").filter({ hasText: "no embedding model is set" });
  await flag.getByRole("button", { name: "Open Settings" }).click();
  await expect(editor.page.getByRole("dialog")).toBeVisible();
});
