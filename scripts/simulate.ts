import { Command, InvalidArgumentError } from "commander";
import { isCodingSeed } from "../src/testing/simulation/coding/scenario";
import type { Result, simulate } from "../src/testing/simulation/simulate";
import { loadSimulation } from "./simulation/load";
import { PLANTED_BUGS } from "./simulation/planted-bugs";
import { PLANTED_CODING_BUGS } from "./simulation/planted-bugs-coding";

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("It must be a whole number, from 1.");
  return Number(text);
}

const { seeds, from, seed, planted } = new Command("npm run simulate --")
  .description("Takes the engine through seeded graphs, edits, faults and crashes. See docs/guarantees.md.")
  .option("--seeds <count>", "how many seeds to run", wholeNumber, 100_000)
  .option("--from <seed>", "the first of them", wholeNumber, 1)
  .option("--seed <seed>", "tell the story of one seed", wholeNumber)
  .option("--planted [text]", "plant each known bug, or each whose name has the text, and find a seed that catches it")
  .parse()
  .opts<{ seeds: number; from: number; seed?: number; planted?: true | string }>();

/** A planted bug that is not caught within this many seeds of its kind counts as missed. */
const MAX_SEEDS_PER_BUG = 2000;
const MAX_FAILURES = 20;
const PROGRESS_EVERY = 5000;

function firstSeeds(count: number, isWanted = (_: number) => true): number[] {
  const chosen: number[] = [];
  for (let next = from; chosen.length < count; next++) if (isWanted(next)) chosen.push(next);
  return chosen;
}

async function firstFailingSeed(
  fails: (result: Result, seed: number) => unknown,
  run: typeof simulate,
  among: number[],
) {
  const { stackTraceLimit } = Error;
  // Every abort creates an error, and capturing its stack trace is most of the cost.
  Error.stackTraceLimit = 0;
  try {
    for (const [index, one] of among.entries()) {
      if (fails(await run(one), one)) return one;
      if ((index + 1) % PROGRESS_EVERY === 0) console.error(`${index + 1} of ${among.length} seeds`);
    }
    return undefined;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

async function printLog(run: typeof simulate, which: number): Promise<void> {
  const { log, violation } = await run(which);
  console.log(log());
  if (violation) process.exitCode = 1;
}

if (planted) {
  const bugs = [...PLANTED_BUGS, ...PLANTED_CODING_BUGS].filter(({ bug }) => planted === true || bug.includes(planted));
  if (bugs.length === 0) throw new Error(`No planted bug has "${planted}" in its name.`);
  for (const one of bugs) {
    const { bug, breaks, ...mutation } = one;
    const among = firstSeeds(MAX_SEEDS_PER_BUG, (seed) => isCodingSeed(seed) === PLANTED_CODING_BUGS.includes(one));
    const run = await loadSimulation(mutation);
    const caught = await firstFailingSeed(({ violation }) => violation?.invariant === breaks, run, among);
    console.log(`${bug}\n  ${caught ? (await run(caught)).log().split("\n").at(-1) : "MISSED"}`);
    if (!caught) process.exitCode = 1;
  }
} else if (seed) {
  await printLog(await loadSimulation(), seed);
} else {
  const run = await loadSimulation();
  const began = performance.now();
  const failed: number[] = [];
  // A long run goes on past a failure, so that one run finds them all.
  const note = ({ violation }: Result, one: number) => violation && failed.push(one) >= MAX_FAILURES;
  await firstFailingSeed(note, run, firstSeeds(seeds));
  if (failed[0]) {
    await printLog(run, failed[0]);
    console.log(`These seeds fail: ${failed.join(", ")}. To replay one: npm run simulate -- --seed ${failed[0]}`);
  } else {
    const seconds = Math.round((performance.now() - began) / 1000);
    console.log(`Seeds ${from} to ${from + seeds - 1} kept every promise, in ${seconds} s.`);
  }
}
