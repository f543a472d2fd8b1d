import type { ToolRegistry } from "../../engine/executors/model/tool-use/tool";
import type { Call } from "./call";
import type { InvariantChecker } from "./invariant-checker";
import type { Reply } from "./replies";
import type { Runner } from "./runner";
import { TOOLS } from "./scenario";
import type { SimulatedProcess, World } from "./world";

interface Effect {
  tool: string;
  /** The name of the subtask that requested the effect. `inputs` are that subtask's inputs at the time. */
  card: string;
  inputs?: string;
  consents: number;
  made?: { run: number; serial: number; returned: boolean; mayRepeat?: boolean };
}

/** Tools that record each side effect, to detect one that is made without consent or repeated. */
export class SimulatedTools {
  private readonly effects = new Map<string, Effect>();
  private readonly askedIn = new Map<string, number>();

  constructor(
    private readonly world: World,
    private readonly checker: InvariantChecker,
  ) {}

  /** The tool call that the model requests, if any. After a stop or a crash it may request the same effect again. */
  callFor({ name: card, tools, results }: Call, runner: Runner): Reply | undefined {
    const { random } = this.world;
    const { run } = this.checker;
    const tool = random.pick(tools);
    if (!tool || results > 2 || random.chance(0.35)) return undefined;
    const inputs = this.checker.inputsFor(card, runner);
    const isEarlier = ([, effect]: [string, Effect]) => effect.inputs === inputs && (effect.made?.run ?? run) < run;
    const again = this.askedIn.get(card) === run ? undefined : [...this.effects].findLast(isEarlier);
    this.askedIn.set(card, run);
    const [id, effect] = again ?? [`deed ${this.world.serial()}`, { tool, card, inputs, consents: 0 }];
    this.effects.set(id, effect);
    const toolCall = { name: effect.tool, deed: id };
    return { summary: again ? "the same tool call" : "a tool call", text: "", toolCall };
  }

  consent(id: unknown): void {
    const effect = this.effects.get(`${id}`);
    if (!effect) return;
    effect.consents++;
    // The consent prompt warns that this subtask's unresolved calls to this tool may repeat, whatever the input.
    for (const { card, tool, made } of this.effects.values()) {
      if (made && card === effect.card && tool === effect.tool) made.mayRepeat = true;
    }
  }

  toolboxFor(process: SimulatedProcess, runner: Runner): ToolRegistry {
    const tools = TOOLS.map((name) => ({
      ...{ name, description: name, parameters: {}, provider: "Simulation", harmless: name === "reads" },
      call: ({ deed: effect }: Record<string, unknown>) => this.make(`${effect}`, process, runner),
    }));
    return { tools: () => tools, allows: ({ name }) => name !== "asks" };
  }

  private async make(id: string, process: SimulatedProcess, runner: Runner) {
    const { world, checker } = this;
    const effect = this.effects.get(id);
    if (!effect || process.dead) throw new Error("Gone");
    const { tool, card, made: before } = effect;
    world.log(before && tool !== "reads" ? "tool: again" : "tool:", `${tool} does ${id} for ${card}`);
    checker.usedTool(card, tool, runner);
    const consented = effect.consents > 0;
    if (consented) effect.consents--;
    world.check("approval", consented || tool !== "asks", `${id} was done with no consent.`);
    if (before && tool !== "reads" && !consented) {
      const wanted = before.mayRepeat || (before.returned && checker.editedAt > before.serial);
      world.check("paid once", wanted, `${id} was done a second time, unasked.`);
    }
    const made = { run: checker.run, serial: world.serial(), returned: false };
    effect.made = made;

    const end = world.faultsStopped ? "returns" : world.random.oneOf("returns", "returns", "returns", "dies", "hangs");
    if (end !== "returns") checker.toolFailed(card);
    await (end === "hangs" ? new Promise(() => {}) : process.wait(world.random.oneOf(1, 50, 1000)));
    if (end === "dies") throw new Error("Gone");
    made.returned = true;
    return { text: `Did ${id}` };
  }
}
