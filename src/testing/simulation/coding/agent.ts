import { Refusal } from "../../../base/refusal";
import type { AgentScript, AgentTurn } from "../../memory-workspace";
import { cardNamed } from "../call";
import type { SimulatedProcess } from "../world";
import { SHARED_FILE } from "./cards";
import { type CodingChecker, INJECTED, type Place } from "./checker";
import type { CodingWorld } from "./scenario";

/** A coding agent that writes, charges, asks for permission, slacks and dies at random. */
export class SimulatedAgent {
  private readonly sessions = new Map<string, { place: Place; process: SimulatedProcess }>();
  private readonly totals = new Map<string, number>();

  constructor(
    private readonly world: CodingWorld,
    private readonly checker: CodingChecker,
  ) {}

  /** Says where a session's next turn takes place. */
  attend(session: string, place: Place, process: SimulatedProcess): void {
    this.sessions.set(session, { place, process });
  }

  write(place: Place, byAgent = true): void {
    const { world } = this;
    const { files, job, resolvesConflict } = place;
    const mark = `${resolvesConflict ? "merge" : job.name}-${world.serial()}`;
    if (world.random.chance(world.scenario.conflicts)) files[SHARED_FILE] = `${files[SHARED_FILE] ?? ""}\n${mark}`;
    else files[mark] = "";
    world.log("written:", mark);
    if (byAgent) this.checker.wrote(place, mark);
  }

  readonly script: AgentScript = async (turn) => {
    const { world, checker } = this;
    const { random, scenario } = world;
    const { place, process } = this.sessions.get(turn.session) as { place: Place; process: SimulatedProcess };
    const { job, files, resolvesConflict } = place;
    const happens = (chance: number) => !world.faultsStopped && random.chance(chance);
    const work = async () => {
      await turn.wait(random.oneOf(1, 20, 200, 2000));
      if (process.dead) await new Promise(() => {});
    };
    world.log(
      "a turn",
      `${job.name}: ${turn.prompt.slice(0, 30).split("\n")[0]} ${turn.prompt.match(/Message \d+/g) ?? ""}`,
    );
    this.checkBrief(turn, place);
    const flaw = happens(scenario.flaws) && random.oneOf("changes nothing", "needs no change", "cut short", "refused");
    if (flaw) world.log(`the agent: ${flaw}`, job.name);
    job.isFlawed ||= Boolean(flaw);

    await work();
    if (!flaw || flaw === "cut short") this.write(place);
    if (random.chance(0.5)) this.charge(turn);
    if (happens(scenario.requests)) {
      const [kind, detail] = [random.oneOf("execute", "fetch"), `deed ${world.serial()}`];
      const isAllowed = await turn.ask(kind, detail);
      world.log(isAllowed ? "a request is allowed" : "a request is denied", detail);
      if (isAllowed) checker.checkPermitted(kind, detail);
      // An agent that is denied again and again may run out of tries.
      job.isFlawed ||= !isAllowed;
    }
    await work();
    if (happens(scenario.faults)) {
      const fault = random.oneOf("is at its usage limit", "dies");
      world.log(`the agent ${fault}`, job.name);
      throw new Refusal(`${INJECTED}: the agent ${fault}.`);
    }
    if (flaw === "cut short" || flaw === "refused") return { text: "", end: flaw };
    if (flaw) return flaw === "needs no change" ? "No change is needed, because it is there." : "Done!";
    if (resolvesConflict) files[SHARED_FILE] = files[SHARED_FILE]?.replace(/^[<=>]{7}.*$/gm, "") ?? "";
    return `Summary ${world.serial()}`;
  };

  private checkBrief({ number, prompt }: AgentTurn, { job, resolvesConflict }: Place): void {
    const { world } = this;
    if (number > 1 || resolvesConflict) return;
    const knowsTask = prompt.includes(`# Your task\n${job.name}\n\n${cardNamed(world.plan, job.name)?.description}`);
    world.check("heard", knowsTask, `A new session for ${job.name} is not told its task.`);
  }

  private charge({ session, cost }: AgentTurn): void {
    const total = (this.totals.get(session) ?? 0) + 1;
    this.totals.set(session, total);
    this.checker.costs.charge(1);
    this.world.log("charged:", `$${total} in ${session}`);
    cost(total);
  }
}
