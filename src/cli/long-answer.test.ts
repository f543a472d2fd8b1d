import { expect, test } from "vitest";
import { generatePlan, revisePlan, runPlan } from "../api/index";
import { freshForEachTest, model, workspace } from "../testing/each-test";

freshForEachTest();

const questions = [{ question: "What is it?", options: ["An app", "A book"], assumed: "An app" }];
const subtasks = ["a", "b"].map((id) => ({ id, name: `Step ${id}`, section: id.toUpperCase() }));
const wordsAskedOf = (about) => model.requestsFor(about).map(({ prompt }) => /about (\d+) words/.exec(prompt)[1]);

test("plan prints its questions and goes on, and run joins the sections at the length that it is given", async () => {
  model.on("plan", JSON.stringify({ questions, subtasks }));
  const planned = await workspace.run(["plan", "Help me with my launch", "--length", "long"], model.env);
  expect(planned.stderr).toContain("Question: What is it?\n  Assumed: An app\n  Or: A book\n");
  expect(JSON.parse(planned.stdout).settings).toEqual({ length: "long" });

  const ran = await workspace.run(["run", "-", "--length", "brief"], model.env, planned.stdout);
  expect(JSON.parse(ran.stdout).outcome).toBe("Outcome of merge\n\n## A\n\nOutcome of a\n\n## B\n\nOutcome of b");
  expect(wordsAskedOf("a")).toEqual(["200"]);
});

test("the API names the sections that a revision moved", async () => {
  model.on("revision", '{"order":["b","a"]}');
  const options = { baseUrl: model.url, apiKey: model.key ?? "key", model: "big" };
  const { changes } = await revisePlan({ subtasks }, "Put B first", options);
  expect(changes).toEqual(["b", "a"].map((id) => ({ id, kind: "changed" })));
});

test("the API returns the questions, and takes a length", async () => {
  model.on("plan", JSON.stringify({ questions, subtasks }));
  const options = { baseUrl: model.url, apiKey: model.key ?? "key", model: "big" };
  const planned = await generatePlan("Help me with my launch", { ...options, length: "long" });
  expect(planned.questions).toEqual(questions);
  const { plan } = await runPlan(planned.plan, options);
  await runPlan(plan, { ...options, length: "standard" });
  expect(wordsAskedOf("a")).toEqual(["1000", "500"]);
  await expect(runPlan(plan, { ...options, length: "huge" })).rejects.toThrow("must be one of brief, standard, long");
});
