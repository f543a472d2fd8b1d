import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import * as z from "zod";
import { formatPercent } from "../src/base/format";
import { english } from "../src/base/format-message";
import { chain, type Edge, edgeF1, edgesIn, topologicalOrder } from "./edge-score";
import type { Figure, Rig } from "./rig";

// The gold graphs are not part of Planvas. They are from AsyncHow (Lin et al., ICML 2024), whose proScript steps and
// edges were written by crowd workers (Sakaguchi et al., 2021), and from WorFBench (Qiao et al., ICLR 2025).

const MEASURE = "Plan quality, edge F1";
const AIM = 0.85;

/** The data set has already shuffled the steps. */
const goldSchema = z.object({
  id: z.string(),
  goal: z.string(),
  steps: z.array(z.string()),
  edges: z.array(z.tuple([z.int(), z.int()])),
});
type Gold = z.output<typeof goldSchema>;

const BASELINES: Record<string, (gold: Gold) => Edge[]> = {
  "a chain in the shuffled order": ({ steps }) => chain([...steps.keys()]),
  "a chain in a correct order": ({ steps, edges }) => chain(topologicalOrder(steps.length, edges)),
};

export async function planQuality({ workspace }: Pick<Rig, "workspace">, env = process.env): Promise<Figure[]> {
  const file = env.PLANVAS_CORPUS && join(env.PLANVAS_CORPUS, "gold", "graphs.jsonl");
  if (!file || !existsSync(file)) {
    return [{ measure: MEASURE, value: "not run: set PLANVAS_CORPUS to a folder that holds gold/graphs.jsonl" }];
  }
  const lines = readFileSync(file, "utf8").trim().split("\n");
  const golds = sampleOf(
    lines.map((line) => goldSchema.parse(JSON.parse(line))),
    env.PLANVAS_SAMPLE,
  );
  const goals = english("{count, plural, one {# goal} other {# goals}}", { count: golds.length });
  const baselines = Object.entries(BASELINES).map(([name, predict]) => ({
    measure: `${MEASURE} of ${name}, ${goals}`,
    value: mean(golds.map((gold) => edgeF1(predict(gold), gold.edges))).toFixed(3),
  }));
  const named = env.PLANVAS_GGUF || env.PLANVAS_PLANNER_MODEL || env.PLANVAS_MODEL;
  if (!named) {
    return [
      { measure: MEASURE, value: "not run: set PLANVAS_GGUF, or OPENAI_BASE_URL and PLANVAS_MODEL" },
      ...baselines,
    ];
  }

  const model = env.PLANVAS_GGUF ? resolve(named) : named;
  const endpoint = Object.fromEntries(
    Object.entries(env).flatMap(([name, value = ""]) =>
      !env.PLANVAS_GGUF && /^(OPENAI_|PLANVAS_STALL)/.test(name) ? [[name, value]] : [],
    ),
  );
  const results = [];
  const began = performance.now();
  for (const gold of golds) {
    const args = ["plan", goalWithSteps(gold), "--max-subtasks", `${gold.steps.length}`];
    const { code, stdout, stderr } = await workspace.run(args, { ...endpoint, PLANVAS_MODEL: model });
    // A model that cannot plan scores zero. Any other failure, such as a wrong key, aborts the benchmark.
    if (code !== 0 && !stderr.includes("gave no usable plan")) throw new Error(`${gold.id} was not planned. ${stderr}`);
    const { edges, kept } = code === 0 ? edgesIn(JSON.parse(stdout), gold.steps) : { edges: [], kept: 0 };
    const f1 = edgeF1(edges, gold.edges);
    results.push({ f1, kept: kept / gold.steps.length, planned: code === 0 });
    console.error(`${gold.id}: ${code === 0 ? `${f1.toFixed(2)}, ${kept} of ${gold.steps.length} steps` : "no plan"}`);
  }

  const score = mean(results.map(({ f1 }) => f1));
  const details = [
    `${results.filter(({ planned }) => planned).length} planned`,
    `${formatPercent(mean(results.map(({ kept }) => kept)))} of steps kept`,
    `${((performance.now() - began) / 1000 / golds.length).toFixed(0)} s a goal`,
  ];
  const figure = {
    measure: `${MEASURE} of ${env.PLANVAS_GGUF ? basename(model) : model}, ${goals}`,
    value: `${score.toFixed(3)} (${details.join(", ")})`,
  };
  // The aim is for a strong model, so a small one's score is only reported.
  const small = /\.gguf$|^builtin$/.test(model);
  return [small ? figure : { ...figure, goal: `≥ ${AIM}`, met: score >= AIM }, ...baselines];
}

/** The goal as a user would type it. Listing the steps helps a small model to include them all. */
function goalWithSteps({ goal, steps }: Gold): string {
  const request = "Make one subtask of each step, named word for word, and no others. They are in no particular order.";
  return [goal, "", request, "Steps:", ...steps.map((step) => `- ${step}`)].join("\n");
}

/** A deterministic sample. A larger sample contains every smaller one. */
function sampleOf(golds: Gold[], size: string | undefined): Gold[] {
  if (!size) return golds;
  if (!/^[1-9]\d*$/.test(size)) throw new Error(`PLANVAS_SAMPLE must be a number of goals, not "${size}".`);
  const draw = ({ id }: Gold) => createHash("sha256").update(id).digest().readUInt32BE();
  return golds.toSorted((a, b) => draw(a) - draw(b)).slice(0, Number(size));
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
