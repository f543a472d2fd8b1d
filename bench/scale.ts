import type { Plan } from "../src/plan/schema";
import { layered } from "../src/testing/build-plan";
import { type Cost, costsOf, growth } from "./command-cost";
import type { Figure, Rig } from "./rig";
import { chain, fan } from "./workflows";

const SHAPES: Record<string, (size: number) => Plan> = {
  "layers of 20": (size) => layered(size / 20, 20),
  chain,
  fan: (size) => fan(size - 2),
};

/** In this order, so that what is opened and exported has its outcomes. */
const STEPS: Record<string, string[]> = {
  run: ["run", "plan.json"],
  "run with -o": ["run", "plan.json", "-o", "done.json"],
  open: ["check", "done.json"],
  "export JSON": ["convert", "done.json", "--to", "json"],
  "export the report": ["convert", "done.json", "--to", "report"],
  "export SVG": ["convert", "done.json", "--to", "svg"],
};

/** The model replies instantly, so the time is the engine's. */
export const scale = Object.entries(SHAPES).map(([shape, make]) => async (rig: Rig): Promise<Figure[]> => {
  rig.model.on("*", "word ".repeat(100));
  const small = await costsOf(rig, make(200), Object.values(STEPS));
  const large = await costsOf(rig, make(2000), Object.values(STEPS));
  return Object.keys(STEPS).map((step, index) =>
    growth(`2,000 subtasks ÷ 200, command, ${shape}, ${step}`, small[index] as Cost, large[index] as Cost),
  );
});
