import { Refusal } from "../../../base/refusal";
import { messageOf } from "../../../base/text";
import { modelsFor } from "../../../llm/model";
import { providerFor } from "../../../llm/provider";
import { POLICIES } from "../../../planning/policies/policies";
import { MemoryWorkspace } from "../../memory-workspace";
import { ScriptedModel } from "../../scripted-model";
import { cardNamed } from "../call";
import { Disk, DiskFull } from "../disk";
import { SimulatedProcess } from "../world";
import { SimulatedAgent } from "./agent";
import { writesCode } from "./cards";
import { CodingChecker, INJECTED } from "./checker";
import { Machine } from "./machine";
import type { CodingWorld } from "./scenario";

/** Everything that surrounds the engine when a plan works in a repository. */
export class CodingHarness {
  readonly memory: MemoryWorkspace;
  readonly checker: CodingChecker;
  readonly agent: SimulatedAgent;
  readonly disk: Disk;
  process: SimulatedProcess;
  private movesMade = 0;

  constructor(readonly world: CodingWorld) {
    this.memory = new MemoryWorkspace(world.clock);
    this.checker = new CodingChecker(world, this.memory.repository);
    this.agent = new SimulatedAgent(world, this.checker);
    this.memory.script = this.agent.script;
    this.disk = new Disk(world, () => {});
    this.process = new SimulatedProcess(world);
  }

  /** A run's dependencies. The other seeds have the model's faults, so here it has none. */
  dependencies() {
    const { world, checker, process } = this;
    const { random, scenario } = world;
    const model = new ScriptedModel(process.clock)
      .on("*", () => ({ text: `Text ${world.serial()}`, ms: random.oneOf(1, 300), pieces: 1 }))
      .on("verdict", ({ about }) => {
        const card = cardNamed(world.plan, about.replace("verdict ", ""));
        const objects = card && writesCode(card) && !world.faultsStopped && random.chance(scenario.flaws);
        if (objects) checker.sentBack(card.name);
        const verdict = { action: objects ? "retry" : "continue", reason: "So it is.", feedback: "Do better." };
        return { text: JSON.stringify(verdict), ms: random.oneOf(1, 300), pieces: 1 };
      });
    const settings = {
      baseUrl: "http://model.test/v1",
      plannerModel: "big",
      executorModel: "big",
      slots: scenario.slots,
    };
    const provider = providerFor(settings, model.fetch, { key: "", url: "", model: "" });
    const { runner } = new Machine(this, process);
    return { runner, models: modelsFor(settings, () => provider, process.clock), policies: POLICIES };
  }

  takeMove(): boolean {
    return !this.world.faultsStopped && this.movesMade++ < this.world.scenario.moves;
  }

  /** Waits a random time before the user's next action. */
  pause(): Promise<void> {
    const { random } = this.world;
    return this.process.wait(random.between(0, random.oneOf(10, 60, 400, 3000, 10_000)));
  }

  /** The user commits in their own checkout. */
  moveHead(): void {
    const { world } = this;
    const { repository } = this.memory;
    const files = { ...repository.filesAt(repository.headCommit), [`head-${world.serial()}`]: "" };
    repository.headCommit = repository.add(files, [repository.headCommit]).commit;
    world.log("user: commit");
  }

  kill(): void {
    this.world.log("crash between writes");
    this.process.dead = true;
  }

  restart(): void {
    this.process.dead = true;
    this.disk.full = false;
    this.checker.crashed();
    this.process = new SimulatedProcess(this.world);
  }

  stopFaults(): void {
    this.world.faultsStopped = true;
    this.world.log("the trouble is over");
  }

  /** Only an injected fault may keep a run from starting. */
  onRefused = (error: unknown): undefined => {
    if (!(error instanceof Refusal)) throw error;
    this.world.log("the run is refused", messageOf(error));
    this.world.check("ends", error.message.includes(INJECTED), `The run is refused: ${error.message}`);
  };

  onError = (error: unknown): void => {
    const details = error instanceof Error ? error.stack : error;
    this.world.check("ends", error instanceof DiskFull, `The engine threw: ${details}`);
  };
}
