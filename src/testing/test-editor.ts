import { LocalRunner } from "../engine/executors/coding/local-runner";
import { prepareCodingRun } from "../engine/executors/coding/prepare-run";
import type { ToolRegistry } from "../engine/executors/model/tool-use/tool";
import type { Ending } from "../engine/journal/events";
import { type Journal, memoryJournal } from "../engine/journal/journal";
import { LivePlan } from "../engine/journal/live-plan";
import { allow, approve, change, reopen, startRun } from "../engine/scheduler/actions";
import { allowCoding } from "../engine/scheduler/coding-actions";
import { drive } from "../engine/scheduler/drive";
import { withBudgetMeter } from "../engine/scheduler/ledger";
import { acceptProposal, choosePart, rejectProposal } from "../engine/scheduler/proposal-actions";
import { programsInPlan } from "../engine/status/coding-status";
import { openProposals } from "../engine/status/open-proposals";
import { type Models, modelsFor } from "../llm/model";
import { providerFor } from "../llm/provider";
import type { ModelSettings } from "../llm/settings";
import type { Edit } from "../plan/edits";
import { graphOf } from "../plan/graph";
import type { Subject } from "../plan/revision";
import type { Plan, Subtask } from "../plan/schema";
import { type Strategy, withStrategy } from "../plan/strategy";
import { POLICIES } from "../planning/policies/policies";
import { converse } from "../planning/revising/revise";
import { states } from "./build-plan";
import { FakeClock } from "./fake-clock";
import { MemoryWorkspace } from "./memory-workspace";
import { ScriptedModel } from "./scripted-model";

/** The real client on a scripted endpoint and a fake clock. The planner is "big" and the executor "small". */
export function scriptedModels(endpoint: Partial<ModelSettings> = {}) {
  const clock = new FakeClock();
  const model = new ScriptedModel(clock);
  const settings = { baseUrl: "http://model.test/v1", plannerModel: "big", executorModel: "small", ...endpoint };
  const advice = { key: "Fix the key.", url: "Fix the URL.", model: "Fix the model." };
  const provider = providerFor(settings, (url, init) => model.fetch(url, init), advice);
  return { clock, model, provider, models: modelsFor(settings, () => provider, clock) };
}

/** Drives the real engine, with one method for each user action. */
export class TestEditor {
  registry?: ToolRegistry;
  coding?: LocalRunner;

  private constructor(
    readonly live: LivePlan,
    readonly clock: FakeClock,
    readonly model: ScriptedModel,
    public models: Models | undefined,
  ) {}

  static async open(plan: Plan, endpoint?: Partial<ModelSettings>, journal: Journal = memoryJournal()) {
    const { clock, model, models } = scriptedModels(endpoint);
    return new TestEditor(await LivePlan.create(journal, clock, plan), clock, model, models);
  }

  /** Turns on the given strategies, and accepts the model's changes unless `autoAccept` is false. */
  static async with(
    strategy: Partial<Strategy> & { autoAccept?: boolean },
    plan: Plan,
    endpoint?: Partial<ModelSettings>,
  ) {
    const { autoAccept = true, ...settings } = strategy;
    const editor = await TestEditor.open(withStrategy(plan, settings), endpoint);
    await allow(editor.live, { autoAccept });
    return editor;
  }

  get plan(): Plan {
    return this.live.state.plan;
  }

  get states(): Record<string, string> {
    return states(this.plan);
  }

  subtask(id: string): Subtask | undefined {
    return graphOf(this.plan).get(id);
  }

  async edit(edit: Edit) {
    const reversal = await change(this.live, edit);
    await this.clock.advance();
    return reversal;
  }

  /** Allows every agent and command that the plan now names, in a repository that is kept in memory. */
  async allowCoding(kinds: string[] = []): Promise<MemoryWorkspace> {
    this.coding ??= new LocalRunner(new MemoryWorkspace(this.clock));
    await allowCoding(this.live, { repository: "/repository", ...programsInPlan(this.plan), kinds });
    return this.coding.workspace as MemoryWorkspace;
  }

  /** With no ids, approves all. */
  async approve(...ids: string[]): Promise<void> {
    await approve(this.live, this.plan, ids.length > 0 ? ids.flatMap((id) => this.subtask(id) ?? []) : undefined);
    await this.clock.advance();
  }

  /** Sends a message to the conversation, and waits for its reply. */
  say(text: string, subject: Subject = {}) {
    const { planner: model } = withBudgetMeter(this.live, this.models as Models);
    const options = { model, signal: new AbortController().signal };
    return this.clock.finish(converse(this.live, { kind: "instruction", text, ...subject }, options));
  }

  /** Accepts the oldest open proposal, except for the named parts. */
  async accept(...declined: string[]): Promise<void> {
    const id = openProposals(this.live.state)[0]?.id ?? "";
    for (const part of declined) await choosePart(this.live, id, { part, ticked: false });
    await acceptProposal(this.live, id);
    await this.clock.advance();
  }

  async reject(): Promise<void> {
    await rejectProposal(this.live, openProposals(this.live.state)[0]?.id ?? "");
    await this.clock.advance();
  }

  /** Runs the approved subtasks as far as possible without advancing the clock. */
  async start(upTo?: readonly string[]): Promise<{ ended: Promise<Ending> }> {
    if (this.coding) await prepareCodingRun(this.live, this.coding.workspace);
    await Promise.all([reopen(this.live), startRun(this.live, upTo)]);
    const ended = drive(this.live, {
      models: this.models,
      policies: POLICIES,
      registry: this.registry,
      coding: this.coding,
      attended: true,
    });
    await Promise.race([this.clock.advance(), ended]);
    return { ended };
  }

  async resume(): Promise<Ending> {
    return this.clock.finish((await this.start()).ended);
  }

  async runUpTo(...ids: string[]): Promise<Ending> {
    await this.approve();
    return this.clock.finish((await this.start(ids)).ended);
  }

  async approveAndRun(): Promise<Ending> {
    await this.approve();
    return this.resume();
  }
}
