import type { Ending, Entry } from "../../engine/journal/events";
import { modelsFor } from "../../llm/model";
import { type Fetch, providerFor } from "../../llm/provider";
import { isSkipped } from "./call";
import { Disk, DiskFull } from "./disk";
import { InvariantChecker } from "./invariant-checker";
import { SimulatedProvider } from "./provider";
import { Runner } from "./runner";
import { PRICE } from "./scenario";
import { SimulatedTools } from "./tools";
import { SimulatedProcess, type World } from "./world";

const price = { input: PRICE, output: PRICE };
const SETTINGS = {
  baseUrl: "http://model.test/v1",
  plannerModel: "model",
  executorModel: "model",
  prices: { model: price, embed: price },
};
const ADVICE = { key: "", url: "", model: "" };

/** Everything that surrounds the engine in one simulation. */
export class Harness {
  readonly checker: InvariantChecker;
  readonly disk: Disk;
  readonly tools: SimulatedTools;
  process: SimulatedProcess;
  readonly provider: SimulatedProvider;
  private movesMade = 0;

  constructor(readonly world: World) {
    this.checker = new InvariantChecker(world);
    this.disk = new Disk(world, (entries: readonly Entry[]) => this.checker.stored(entries));
    this.tools = new SimulatedTools(world, this.checker);
    this.provider = new SimulatedProvider(world, this.checker, this.tools);
    this.process = new SimulatedProcess(world);
  }

  /** The engine's dependencies. The real client is recreated for each run, as in the page and the CLI. */
  dependencies() {
    const { process } = this;
    const runner = new Runner(this.world);
    const registry = this.world.scenario.hasTools ? this.tools.toolboxFor(process, runner) : undefined;
    return { models: this.modelsFor(process, this.provider.fetchFor(process, runner)), registry };
  }

  modelsFor({ clock }: SimulatedProcess, fetch: Fetch) {
    const { slots, settings } = this.world.scenario;
    const chosen = { ...SETTINGS, slots, embeddingModel: settings.review === "drift" ? "embed" : undefined };
    const provider = providerFor(chosen, fetch, ADVICE);
    return modelsFor(chosen, () => provider, clock);
  }

  takeMove(): boolean {
    return !this.world.faultsStopped && this.movesMade++ < this.world.scenario.moves;
  }

  /** Waits a random time before the user's next action. */
  pause(): Promise<void> {
    const { random } = this.world;
    return this.process.wait(random.between(0, random.oneOf(10, 60, 400, 3000, 30_000)));
  }

  kill(): void {
    this.world.log("crash between writes");
    this.process.dead = true;
    this.disk.unconfirmed = false;
  }

  restart(): void {
    this.process.dead = true;
    if (this.disk.full) this.disk.unconfirmed = false;
    this.disk.full = false;
    this.checker.crashed();
    this.process = new SimulatedProcess(this.world);
  }

  stopFaults(): void {
    this.world.faultsStopped = true;
    this.world.log("the trouble is over");
  }

  isFinished(ending: Ending | undefined): boolean {
    const { plan } = this.world;
    const isDone = plan.subtasks.every((card) => this.checker.outcomes.isUpToDate(plan, card));
    return plan.subtasks.every(isSkipped) || (isDone && ending?.why === "finished");
  }

  onError = (error: unknown): void => {
    const details = error instanceof Error ? error.stack : error;
    this.world.check("ends", error instanceof DiskFull, `The engine threw: ${details}`);
  };
}
