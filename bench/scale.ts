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

export async function bytesWritten(rig: Rig): Promise<Figure> {
  rig.model.on("*", "word ".repeat(600));
  const megabytesFor = async (size: number) => {
    const [cost] = await costsOf(rig, chain(size), [["run", "plan.json", "-o", "done.json"]]);
    return ((cost?.blocksWritten ?? 0) * 512) / 1e6;
  };
  const small = await megabytesFor(100);
  const large = await megabytesFor(1000);
  const value = `${(large / small).toFixed(1)} (${large.toFixed(0)} MB)`;
  return { measure: "Bytes written by run -o, 1,000 subtasks ÷ 100", value, goal: "≤ 15", met: large / small <= 15 };
}
