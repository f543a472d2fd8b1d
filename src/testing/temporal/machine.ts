import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Sdk } from "../../node/temporal/sdk";
import type { Plan } from "../../plan/schema";
import { Workspace } from "../command";
import { gitIn } from "../git-repository";
import { SHARED_SDK } from "./installed";
import { Program } from "./program";
import { withoutTemporalSettings } from "./temporal-server";

type Env = Record<string, string>;

/** Stands for one computer: a home of its own, with Temporal's SDK, and perhaps a clone. */
export class Machine extends Workspace {
  /** Where `runPlan` keeps the plan and its outcomes. */
  readonly planFile = join(this.dir, "plan.json");
  readonly programs: Program[] = [];

  /** `address` is where it finds Temporal. */
  constructor(public address: string) {
    super(false);
    mkdirSync(this.home, { mode: 0o700 });
    symlinkSync(SHARED_SDK.folder, new Sdk({ path: this.home }).folder);
  }

  /** Returns the clone's folder. */
  clone(repository: string): string {
    gitIn(this.dir, "clone", "--quiet", "--no-local", repository, "clone");
    return join(this.dir, "clone");
  }

  /** Starts the command with `--temporal`. */
  launch(args: string[], env?: Env): Program {
    const program = new Program(this.start([...args, "--temporal", this.address], env));
    this.programs.push(program);
    return program;
  }

  /** Runs a plan in its file, or with no plan goes on with the last one. */
  runPlan(plan?: Plan, args: string[] = [], env?: Env): Program {
    if (plan) writeFileSync(this.planFile, JSON.stringify(plan));
    return this.launch(["run", this.planFile, "-o", this.planFile, ...args], env);
  }

  get plan(): Plan {
    return JSON.parse(readFileSync(this.planFile, "utf8"));
  }

  protected override environment(env: Env): NodeJS.ProcessEnv {
    // Otherwise the SDK would read the user's own.
    const config = join(this.dir, "temporal.toml");
    const inherited = withoutTemporalSettings(super.environment({}));
    return { ...inherited, NODE_EXTRA_CA_CERTS: undefined, TEMPORAL_CONFIG_FILE: config, ...env };
  }
}
