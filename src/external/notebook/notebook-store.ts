import type { Clock } from "../../base/clock";
import { timestamp } from "../../base/clock";
import { msg } from "../../base/messages";
import { excerpt } from "../../base/text";
import { answerFingerprint } from "../../engine/journal/fingerprint";
import type { Journal } from "../../engine/journal/journal";
import { LivePlan } from "../../engine/journal/live-plan";
import type { PlanState } from "../../engine/journal/state";
import type { Closing } from "../../engine/journal/supervision/events";
import { openProposals } from "../../engine/status/open-proposals";
import type { Plan } from "../../plan/schema";
import type { Language } from "../supervision/feedback-texts";
import { Bookmark, type BookmarkState } from "./bookmark";
import { CallRefused } from "./call-refused";
import { DamagedJournal, openJournal } from "./damage";
import { History } from "./history";
import { OpenPlan } from "./open-plan";
import type { NotebookStorage } from "./storage";

export interface NotebookStoreOptions {
  /** Holds the history and the bookmarks. */
  storage: NotebookStorage;
  /** The notebook's key in the storage. */
  key: string;
  journal(plan: string): Journal;
  clock: Clock;
  language: Language;
  /** `onChange` is called on each change to the current plan, and `onEnter` when a plan becomes current. */
  onChange?(state: PlanState): void;
  onEnter?(plan: string): void;
}

const SUMMARY_LENGTH = 300;

/** Stores one notebook's current plan and moves plans to and from the history. A crash midway loses neither. */
export class NotebookStore {
  readonly history: History;
  readonly bookmark: Bookmark;
  current: OpenPlan | undefined;
  undelivered: BookmarkState["undelivered"] = new Map();
  damage: BookmarkState["damage"] = new Map();

  constructor(private readonly options: NotebookStoreOptions) {
    this.history = new History(options.storage);
    this.bookmark = new Bookmark(options.storage, options.key);
  }

  /** Loads changes from other processes. Returns whether a different plan is now current. */
  async refresh(): Promise<boolean> {
    const { current: id, undelivered, damage } = await this.bookmark.read();
    [this.undelivered, this.damage] = [undelivered, damage];
    const isNew = id !== this.current?.id;
    try {
      if (isNew) this.switchTo(id === undefined ? undefined : await this.open(id));
      // The journal may have been deleted, or restored after damage. Otherwise reopening it throws the same error.
      else if (id !== undefined)
        await this.current?.live.refresh().catch(async () => this.switchTo(await this.open(id)));
    } catch (error) {
      if (id === undefined || !(error instanceof DamagedJournal)) throw error;
      await this.setAside(id, error);
      return this.refresh();
    }
    const { current } = this;
    await current?.catchUp();
    if (!current?.head.state.supervision?.closed) return isNew;
    await this.leave(current);
    return this.refresh();
  }

  /** Undefined if the plan's journal has been deleted. */
  open(id: string): Promise<OpenPlan | undefined> {
    const { journal, clock, language } = this.options;
    return openJournal(journal(id), async (stored) =>
      OpenPlan.follow(id, await LivePlan.open(stored, clock), language),
    );
  }

  /** Moves a damaged plan to the history without touching its journal, so that it can be recovered once repaired. */
  private async setAside(id: string, { message }: DamagedJournal): Promise<void> {
    const unknown = { name: "", description: "", outcome: "", done: 0, subtasks: 0 };
    await this.history.add({ ...unknown, id, how: "set aside as damaged", at: timestamp(this.options.clock) });
    await this.bookmark.setAside(id, `The plan ${id} was set aside, and is no longer current. ${message}`);
    this.switchTo(undefined);
  }

  /** Creates a plan that is neither submitted nor current yet. */
  async create(plan: Plan): Promise<OpenPlan> {
    const { journal, clock, language } = this.options;
    return OpenPlan.follow(plan.id, await LivePlan.create(journal(plan.id), clock, plan), language);
  }

  /** Makes a submitted plan current, and moves the previous one to the history. */
  async makeCurrent(plan: OpenPlan): Promise<void> {
    const earlier = this.current?.id === plan.id ? undefined : this.current;
    if (earlier) await this.addToHistory(earlier, "replaced");
    await this.bookmark.enter(plan.id);
    if (earlier) await this.close(earlier, "replaced");
    this.switchTo(plan);
  }

  /** Like `makeCurrent`, for a plan that another command put up for review. `id` is its journal's key. */
  async adopt(id: string): Promise<void> {
    await this.refresh();
    const plan = await this.open(id);
    if (!plan) throw new CallRefused(`There is no plan ${id}.`);
    await this.makeCurrent(plan);
  }

  async finish(plan: OpenPlan, how: Closing, outcome?: string): Promise<void> {
    await this.addToHistory(plan, how, outcome);
    await this.close(plan, how, outcome);
    this.switchTo(undefined);
  }

  private addToHistory({ id, head }: OpenPlan, how: Closing, outcome = ""): Promise<void> {
    const { name, description = "", subtasks } = head.state.plan;
    return this.history.add({
      ...{ id, how, at: timestamp(this.options.clock), subtasks: subtasks.length },
      name: excerpt(name, SUMMARY_LENGTH),
      description: excerpt(description, SUMMARY_LENGTH),
      outcome: excerpt(outcome, SUMMARY_LENGTH),
      done: subtasks.filter(({ state }) => state === "DONE").length,
    });
  }

  private async close(plan: OpenPlan, how: Closing, outcome?: string): Promise<void> {
    const finishedAt = timestamp(this.options.clock);
    await plan.live.transact(({ state, record }) => {
      if (state.supervision?.closed) return;
      for (const { id } of openProposals(state)) {
        record({
          type: "proposal-closed",
          id,
          fate: { accepted: false, by: "rule", reason: msg("The agent left the plan.") },
        });
      }
      const fingerprint = outcome === undefined ? undefined : answerFingerprint(state.plan);
      const fields = { state: how === "done" ? "DONE" : "ABANDONED", outcome, fingerprint, finishedAt } as const;
      const reason = how === "done" ? msg("Finish the plan") : msg("Abandon the plan");
      record({ type: "changed", change: { author: "agent", reason, ops: [{ type: "set-plan", fields }] } });
      record({ type: "closed", how });
    });
    await this.leave(plan);
  }

  private async leave(plan: OpenPlan): Promise<void> {
    await plan.catchUp();
    const undelivered = plan.updates();
    await this.bookmark.leave(plan.id, undelivered);
    // The bookmark now holds these updates, so recovering the plan must not report them again.
    await plan.markHeard(plan.head, undelivered.length > 0);
    if (undelivered.length > 0) this.undelivered = new Map(this.undelivered).set(plan.id, undelivered);
  }

  private switchTo(plan: OpenPlan | undefined): void {
    const { onChange, onEnter } = this.options;
    this.current?.live.close();
    this.current = plan;
    if (!plan) return;
    plan.live.subscribe((state, entries) => {
      if (entries.some(({ type }) => type !== "shown" && type !== "heard")) onChange?.(state);
    });
    onEnter?.(plan.id);
    onChange?.(plan.live.state);
  }
}
