import { Refusal } from "../../base/refusal";
import { enterOutcome } from "../../engine/executors/person/person-executor";
import type { Budget } from "../../engine/journal/events";
import type { LivePlan } from "../../engine/journal/live-plan";
import * as actions from "../../engine/scheduler/actions";
import { answerCall, callsAwaitingUser } from "../../engine/scheduler/consent";
import { acceptProposal, choosePart, rejectProposal } from "../../engine/scheduler/proposal-actions";
import { openProposals } from "../../engine/status/open-proposals";
import { waitsForPerson } from "../../engine/status/subtask-status";
import {
  abandon,
  addDependencies,
  addSubtask,
  type Edit,
  removeSubtasks,
  revisePlan,
  reviseSubtask,
} from "../../plan/edits";
import type { Plan, Subtask } from "../../plan/schema";
import { type UndoRecord, undoChange } from "../../plan/undo";
import type { Harness } from "./harness";
import { TOOLS } from "./scenario";

/** The tab that the user works in. */
export interface UserTab {
  live: LivePlan;
  run(upTo?: string[]): Promise<void>;
  crash(): void;
  /**
   * Call this before an action, and its result afterwards. That calls `effect` once the run's host must know of the
   * action, and never if it was not stored or was taken on an outdated plan.
   */
  beginAction(): (effect: () => void) => void;
}

/** A simulated user, who takes random actions at random times through the same functions as the page. */
export class User {
  private readonly undos: UndoRecord[] = [];

  constructor(
    private readonly harness: Harness,
    private readonly tab: UserTab,
  ) {}

  private get live(): LivePlan {
    return this.tab.live;
  }

  private get plan(): Plan {
    return this.live.state.plan;
  }

  async move(): Promise<unknown> {
    const { world, checker } = this.harness;
    const { random, scenario } = world;
    const { plan } = this;
    const card = random.pick(plan.subtasks);
    if (random.chance(0.6) && (await this.handlePending())) return;
    if (card && scenario.edits && random.chance(0.55)) return this.editAtRandom(card);
    if (random.chance(0.06)) return this.tab.crash();
    const { current } = checker;
    if (!current) {
      if (checker.bill.mayBeSpent && random.chance(0.7)) {
        const { tokens = 0, dollars } = checker.bill.budget ?? {};
        await this.raiseBudget({ tokens: tokens * 2, dollars: dollars && dollars * 2 });
      }
      return random.chance(0.5)
        ? this.approveAndRun()
        : this.resume(card && random.chance(0.2) ? [card.id] : undefined);
    }
    const move = random.oneOf("stop", "pause", "approve", "approve");
    if (move === "approve") return this.approve(plan.subtasks);
    if (move === "stop") return this.stop();
    world.log("user: pause");
    current.pauseAsked = true;
    return actions.pauseRun(this.live);
  }

  stop(): Promise<void> {
    const { world, checker } = this.harness;
    world.log("user: stop");
    if (checker.current) checker.current.stopAsked = true;
    return actions.endRun(this.live, "stopped");
  }

  async approveAndRun(): Promise<void> {
    await this.approve(this.plan.subtasks);
    await this.resume();
  }

  resume(upTo?: string[]): Promise<void> {
    this.harness.world.log(upTo ? "user: run up to" : "user: run", `${upTo ?? ""}`);
    return this.tab.run(upTo);
  }

  /** `undefined` removes the budget. */
  async raiseBudget(budget: Budget | undefined): Promise<void> {
    const { world, checker } = this.harness;
    if (!checker.bill.budget) return;
    world.log("user: budget", JSON.stringify(budget ?? "lifted"));
    checker.bill.raiseTo(budget);
    const confirm = this.tab.beginAction();
    await actions.allow(this.live, { budget: budget ?? {} });
    confirm(() => checker.bill.budget === budget && checker.bill.confirmRaise());
  }

  /** Handles one tool call, proposal or manual subtask that waits for the user. Returns false if there is none. */
  async handlePending(): Promise<boolean> {
    const { live, plan } = this;
    const { world, checker, tools } = this.harness;
    const { random } = world;
    const yes = random.chance(0.7);
    const call = random.pick(callsAwaitingUser(live.state));
    const proposal = random.pick(openProposals(live.state));
    const own = plan.subtasks.find((card) => waitsForPerson(plan, card));
    if (call) {
      world.log(yes ? "user: allow" : "user: deny", `${call.call.input.deed}`);
      if (yes) tools.consent(call.call.input.deed);
      await unlessRefused(answerCall(live, call, yes));
    } else if (proposal) {
      world.log(yes ? "user: accept" : "user: reject", `proposal ${proposal.id}`);
      const declined = random.subset(proposal.seen, 0.15).map(({ id }) => id);
      for (const part of declined) await choosePart(live, proposal.id, { part, ticked: false });
      if (yes) checker.approvals.accept(proposal.id);
      await unlessRefused(yes ? acceptProposal(live, proposal.id) : rejectProposal(live, proposal.id));
    } else if (own) await this.edit("enter an outcome", own.id, this.outcomeFor(own));
    return Boolean(call ?? proposal ?? own);
  }

  private async approve(cards: readonly Subtask[]): Promise<void> {
    const { world, checker } = this.harness;
    world.log("user: approve", `${cards.map(({ id }) => id)}`);
    const [asked, { plan }, confirm] = [world.serial(), this, this.tab.beginAction()];
    checker.approvals.grant(plan, cards);
    await actions.approve(this.live, plan, cards);
    confirm(() => {
      checker.approvals.revoke(cards, asked);
      checker.approvals.everConfirmed ||= cards === plan.subtasks;
    });
  }

  private async editAtRandom(card: Subtask): Promise<void> {
    const { world, checker } = this.harness;
    const { random } = world;
    const { plan } = this;
    const { id } = card;
    // Use only a few texts, so that a card often returns to one that it had before.
    const n = random.between(0, 2);
    const added = `u${world.serial()}`;
    const edits = {
      reword: reviseSubtask(id, { description: `Wording ${n}` }),
      "change the goal": revisePlan({ description: `Goal ${n}` }),
      "change the tools": reviseSubtask(id, { tools: random.subset(TOOLS, 0.5) }),
      link: addDependencies([{ from: random.pick(plan.subtasks)?.id ?? id, to: id }]),
      unlink: reviseSubtask(id, { dependsOn: [] }),
      add: addSubtask({ id: added, name: `Step ${added}`, dependsOn: random.subset([id], 0.6), state: "TODO" }),
      remove: removeSubtasks([id]),
      abandon: abandon([id]),
      "enter an outcome": this.outcomeFor(card),
    };
    const move = random.oneOf("edit", "edit", "edit", "edit", "undo", "withdraw", "redo", "approve");
    if (move === "approve") return this.approve([card]);
    const undo = move === "undo" && this.undos.pop();
    if (undo) return this.edit("undo", undo.reason, (now) => undoChange(now, undo));
    if (move === "edit" || move === "undo") {
      const [name, edit] = random.pick(Object.entries(edits)) ?? ["reword", edits.reword];
      return this.edit(name, `${id} ${n}`, edit);
    }
    if (move === "redo" && card.state !== "DONE") return;
    world.log(`user: ${move}`, id);
    checker.edited();
    const [asked, confirm] = [world.serial(), this.tab.beginAction()];
    if (move === "redo") checker.outcomes.redo(card.name);
    await (move === "redo" ? actions.redo(this.live, [id]) : actions.withdrawApproval(this.live, [id]));
    if (move === "withdraw") confirm(() => checker.approvals.revoke([card], asked));
    checker.edited();
  }

  private outcomeFor({ id }: Subtask): Edit {
    const { world } = this.harness;
    return enterOutcome(id, `Mine ${world.serial()}.`, new Date(world.clock.now()).toISOString());
  }

  private async edit(name: string, detail: string, edit: Edit): Promise<void> {
    const { world, checker } = this.harness;
    world.log(`user: ${name}`, detail);
    checker.edited();
    const [asked, during, confirm] = [world.serial(), checker.current, this.tab.beginAction()];
    let before = this.plan;
    const capturing: Edit = (plan) => {
      before = plan;
      return edit(plan);
    };
    const reversal = await unlessRefused(actions.change(this.live, capturing));
    checker.edited();
    if (!reversal) return;
    if (name !== "undo") this.undos.push(reversal);
    const lostDependency = ({ id, dependsOn }: Subtask) =>
      before.subtasks.some((was) => was.id === id && was.dependsOn.some((other) => !dependsOn.includes(other)));
    if (during && during === checker.current)
      confirm(() => checker.approvals.revoke(reversal.after.subtasks.filter(lostDependency), asked));
  }
}

/** Ignores a `Refusal`, as for a loop or a stale proposal. Any other error is a bug. */
export function unlessRefused<Value>(action: Promise<Value>): Promise<Value | undefined> {
  return action.catch((error: unknown) => (error instanceof Refusal ? undefined : Promise.reject(error)));
}
