import { enterOutcome } from "../../../engine/executors/person/person-executor";
import type { LivePlan } from "../../../engine/journal/live-plan";
import { isRunning } from "../../../engine/journal/state";
import * as actions from "../../../engine/scheduler/actions";
import { acceptChange, allowCoding, answerRequest, tellAgent } from "../../../engine/scheduler/coding-actions";
import { pinOutcomes } from "../../../engine/scheduler/outcome-edits";
import { awaitsReview, requestsAwaitingUser } from "../../../engine/status/coding-status";
import { waitsForPerson } from "../../../engine/status/subtask-status";
import {
  abandon,
  addDependencies,
  addSubtask,
  type Edit,
  removeSubtasks,
  revisePlan,
  reviseSubtask,
} from "../../../plan/edits";
import type { Plan, Subtask } from "../../../plan/schema";
import { type UndoRecord, undoChange } from "../../../plan/undo";
import { unlessRefused } from "../user";
import { approvedTextOf, programsShown } from "./cards";
import type { CodingHarness } from "./harness";

/** A user who steers, reviews and edits a coding plan at random, through the same functions as the page. */
export class CodingUser {
  /** The user has changed nothing since they approved and ran the whole plan, with no trouble left. */
  hasOnlyRun = false;
  private readonly undos: UndoRecord[] = [];

  constructor(
    private readonly harness: CodingHarness,
    private readonly live: LivePlan,
    private readonly run: () => Promise<void>,
  ) {}

  private get plan(): Plan {
    return this.live.state.plan;
  }

  async move(): Promise<unknown> {
    const { harness, live, plan } = this;
    const { world } = harness;
    const { random } = world;
    const ended = plan.subtasks.filter(({ state }) => state === "DONE" || state === "ABANDONED");
    const card = (random.chance(0.5) && random.pick(ended)) || random.pick(plan.subtasks);
    if (random.chance(0.6) && (await this.handlePending())) return;
    const atWork = plan.subtasks.find(({ state }) => state === "IN_PROGRESS");
    if (atWork && world.scenario.edits && random.chance(0.25)) return this.tryAndUndo(atWork);
    if (card?.assignee === "agent" && random.chance(0.25)) return this.tell(card);
    if (card && world.scenario.edits && random.chance(0.55)) {
      await (random.chance(0.25) ? this.tryAndUndo(card) : this.editAtRandom(card));
      return random.chance(0.5) && this.approve();
    }
    if (random.chance(0.06)) return harness.kill();
    if (random.chance(0.15)) return harness.moveHead();
    if (!isRunning(live.state)) return random.chance(0.7) ? this.approveAndRun() : this.run();
    const move = random.oneOf("stop", "stop", "pause", "approve", "narrow the grant", "revoke the grant");
    if (move === "approve") return this.approve();
    world.log(`user: ${move}`);
    if (move === "stop") return actions.endRun(live, "stopped");
    if (move === "pause") return actions.pauseRun(live);
    const { agents, commands } = programsShown(plan);
    const narrower = { agents: random.subset(agents, 0.6), commands: random.subset(commands, 0.6), kinds: [] };
    return allowCoding(live, move === "revoke the grant" ? undefined : { repository: "/repository", ...narrower });
  }

  async approveAndRun(): Promise<void> {
    await this.approve();
    await this.run();
    this.hasOnlyRun = this.harness.world.faultsStopped;
  }

  /** `undefined` removes the budget. */
  async setBudget(dollars: number | undefined): Promise<void> {
    this.harness.checker.costs.budget = dollars;
    await actions.allow(this.live, { budget: { dollars: dollars ?? 1e6, tokens: 1e9 } });
  }

  /** Handles one request, review or person's subtask that waits. Returns false if there is none. */
  async handlePending(): Promise<boolean> {
    const { live, plan } = this;
    const { world, checker } = this.harness;
    const { random } = world;
    const yes = random.chance(0.7);
    const open = random.pick(requestsAwaitingUser(live.state));
    const inReview = plan.subtasks.find(({ id }) => awaitsReview(live.state, id));
    const own = plan.subtasks.find((card) => waitsForPerson(plan, card));
    if (open) {
      world.log(yes ? "user: allow" : "user: deny", open.request.detail);
      if (yes) checker.approved.add(open.request.detail ?? "");
      await unlessRefused(answerRequest(live, open, yes, random.oneOf("", "Do without.")));
    } else if (inReview && !yes) await this.tell(inReview);
    else if (inReview) {
      const commit = live.state.executions.get(inReview.id)?.draft?.change?.commit ?? "";
      world.log("user: accept a change", inReview.id);
      checker.approved.add(commit);
      await unlessRefused(acceptChange(live, inReview.id, commit));
    } else if (own) await this.edit("enter an outcome", own.id, this.outcomeFor(own));
    return Boolean(open ?? inReview ?? own);
  }

  /** A plan that is only granted must still be held by its approvals, and the other way round. */
  private async approve(): Promise<void> {
    const { live, plan } = this;
    const { world, checker } = this.harness;
    const what = world.faultsStopped ? "both" : world.random.oneOf("cards", "programs", "both", "both", "both", "both");
    const kinds = world.random.subset(["execute", "fetch"], 0.2);
    world.log("user: approve", `${what} ${kinds}`);
    if (what !== "programs") for (const card of plan.subtasks) checker.approved.add(approvedTextOf(plan, card));
    await Promise.all([
      what !== "programs" && actions.approve(live, plan),
      what !== "cards" && allowCoding(live, { repository: "/repository", ...programsShown(plan), kinds }),
    ]);
  }

  private async tell({ id }: Subtask): Promise<void> {
    const { world, checker } = this.harness;
    const text = `Message ${world.serial()}.`;
    world.log("user: tell", `${id} ${text}`);
    checker.edited();
    await tellAgent(this.live, id, text);
    checker.edited();
    checker.told(id, text);
  }

  /** The card goes back to a version that may have an outcome, a worktree or a session already. */
  private async tryAndUndo(card: Subtask): Promise<void> {
    const { harness } = this;
    await this.edit("reword", card.id, reviseSubtask(card.id, { description: "Wording 2" }));
    await this.approveAndRun();
    await harness.pause();
    if (card.assignee === "agent" && harness.world.random.chance(0.5)) await this.tell(card);
    await this.edit("reword", card.id, reviseSubtask(card.id, { description: card.description }));
  }

  private async editAtRandom(card: Subtask): Promise<void> {
    const { live, plan } = this;
    const { world, checker } = this.harness;
    const { random } = world;
    const { id } = card;
    // Use only a few texts, so that a card often returns to one that it had before.
    const n = random.between(0, 1);
    const added = `u${world.serial()}`;
    const dependsOn = random.subset([id], 0.6);
    const edits = {
      reword: reviseSubtask(id, { description: `Wording ${n}` }),
      "change the goal": revisePlan({ description: `Goal ${n}` }),
      "change a card's check": reviseSubtask(id, { check: `check ${n}` }),
      "change the plan's check": revisePlan({ settings: { ...plan.settings, check: `check ${n}` } }),
      "change the plan's agent": revisePlan({ settings: { ...plan.settings, agent: n ? "other" : "coder" } }),
      link: addDependencies([{ from: random.pick(plan.subtasks)?.id ?? id, to: id }]),
      unlink: reviseSubtask(id, { dependsOn: [] }),
      add: addSubtask({ id: added, name: added, description: "New", assignee: "agent", dependsOn, state: "TODO" }),
      remove: removeSubtasks([id]),
      abandon: abandon([id]),
      pin: pinOutcomes([id], true),
      "enter an outcome": this.outcomeFor(card),
    };
    const move = random.oneOf("edit", "edit", "edit", "reword", "undo", "undo", "withdraw", "redo", "redo", "afresh");
    const undo = move === "undo" && this.undos.pop();
    if (undo) return this.edit("undo", undo.reason, (now) => undoChange(now, undo));
    if (move === "edit" || move === "undo" || move === "reword") {
      const [name, edit] = (move !== "reword" && random.pick(Object.entries(edits))) || ["reword", edits.reword];
      if (name === "remove") checker.dropMessages(id);
      // The user's own outcome takes the place of unfinished work.
      if (name === "enter an outcome" && card.state !== "DONE") checker.redo(id);
      return this.edit(name, `${id} ${n}`, edit);
    }
    if (
      move === "redo"
        ? card.state === "IN_PROGRESS" || card.state === "TODO"
        : move === "afresh" && isRunning(live.state)
    )
      return;
    world.log(`user: ${move}`, id);
    if (move === "withdraw") {
      await actions.withdrawApproval(live, [id]);
      checker.approved.delete(approvedTextOf(plan, card));
      return;
    }
    checker.edited();
    for (const { name } of move === "redo" ? [card] : plan.subtasks) checker.redo(name);
    await (move === "redo" ? actions.redo(live, [id]) : actions.redoAll(live));
  }

  private outcomeFor({ id }: Subtask): Edit {
    const { world } = this.harness;
    return enterOutcome(id, `Mine ${world.serial()}.`, new Date(world.clock.now()).toISOString());
  }

  private async edit(name: string, detail: string, edit: Edit): Promise<void> {
    const { world, checker } = this.harness;
    world.log(`user: ${name}`, detail);
    checker.edited();
    const reversal = await unlessRefused(actions.change(this.live, edit));
    checker.edited();
    if (reversal && name !== "undo") this.undos.push(reversal);
  }
}
