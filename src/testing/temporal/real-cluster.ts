import { join } from "node:path";
import { TestRepository } from "../git-repository";
import { ModelServer } from "../model-server";
import { type Script, ScriptedAgent } from "../scripted-agents";
import { Machine } from "./machine";
import type { Program } from "./program";
import { type ServerOptions, TemporalServer } from "./temporal-server";

export interface WorkerSetup {
  /** False for a worker with no model. */
  model?: boolean;
  /** With this, it has a clone of `repository` and the agent "scripted", and is started with these `--allow` kinds. */
  allow?: string[];
  script?: Script;
  slots?: number;
  args?: string[];
  env?: Record<string, string>;
  /** In place of a new one. */
  machine?: Machine;
}

export interface RealWorker extends Program {
  machine: Machine;
  agent: ScriptedAgent;
}

/**
 * A real Temporal, and the built command on machines with separate homes and clones. It needs no test runner, only
 * scripts/install-temporal.ts to have run. Call `close` after.
 */
export class RealCluster {
  /** The coordinator's machine, which has no model and no agent. */
  readonly user: Machine;
  private readonly machines: Machine[] = [];
  private userRepository?: TestRepository;

  private constructor(
    readonly temporal: TemporalServer,
    /** Every worker calls this one endpoint, so it sees all that is paid for. */
    readonly model: ModelServer,
  ) {
    this.user = this.addMachine();
  }

  static async start(options?: ServerOptions): Promise<RealCluster> {
    return new RealCluster(await TemporalServer.start(options), await ModelServer.start());
  }

  /** The arguments that send a command's work here, for `user.serve`. */
  get flags(): string[] {
    return ["--temporal", this.temporal.address];
  }

  /** The user's repository. */
  get repository(): TestRepository {
    this.userRepository ??= new TestRepository(undefined, join(this.user.dir, "project"));
    return this.userRepository;
  }

  /** What every launched command has printed, to explain a failure. */
  get printed(): string {
    return this.machines.flatMap(({ programs }) => programs.map(({ printed }) => printed)).join("---\n");
  }

  addMachine(address = this.temporal.address): Machine {
    const machine = new Machine(address);
    this.machines.push(machine);
    return machine;
  }

  /** Resolves when it is ready. */
  async addWorker(name: string, setup: WorkerSetup = {}): Promise<RealWorker> {
    const { model = true, allow, script, slots, args = [], env, machine = this.addMachine() } = setup;
    const agent = new ScriptedAgent(machine.home, script);
    const flags = [
      ...(allow ? ["--repo", machine.clone(this.repository.root), ...allow.flatMap((kind) => ["--allow", kind])] : []),
      ...(slots ? ["--concurrency", `${slots}`] : []),
    ];
    const program = machine.launch(["worker", "--name", name, ...flags, ...args], {
      ...(model && this.model.env),
      ...env,
    });
    return Object.assign(await program.prints("is ready"), { machine, agent });
  }

  async close(): Promise<void> {
    await Promise.all(this.machines.map((machine) => machine.close()));
    this.model.close();
    await this.temporal.close();
  }
}
