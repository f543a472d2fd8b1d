import pLimit from "p-limit";
import { sleep } from "../../base/clock";
import { Refusal } from "../../base/refusal";
import type { Snapshot } from "../../engine/journal/journal";
import type { LivePlan } from "../../engine/journal/live-plan";
import type { PlanState } from "../../engine/journal/state";
import type { Plan } from "../../plan/schema";
import { type HintStyle, hintFor } from "./hint";
import { HINT_TEXTS } from "./hint-texts";
import { waitsForUser } from "./next-step";
import { NotebookStore, type NotebookStoreOptions } from "./notebook-store";
import { type OpenPlan, sameList } from "./open-plan";
import { toolNamed } from "./tools/all";
import type { AgentOptions, CallContext, Tool } from "./tools/tool";

interface NotebookOptions extends NotebookStoreOptions, AgentOptions {
  style: HintStyle;
  /** Replaces the hint's text. The user's changes are reported regardless. */
  reword?(hint: string, state: PlanState | undefined): string | Promise<string>;
  link?(plan: string): string;
}

export interface Reply {
  text: string;
  isError: boolean;
}

/** A reply that was sent to the agent. It counts as received once the agent calls again, unless its call was aborted. */
interface SentReply {
  plan?: OpenPlan;
  head?: Snapshot;
  withUpdates: boolean;
  /** The keys of the updates on earlier plans, and of the damage reports, that this reply included. */
  left: string[];
  /** A hint does not stay in the conversation, so its updates are repeated in the next tool result. */
  isHint: boolean;
  signal?: AbortSignal;
}

/** Polled, since a storage does not notify of another process's writes, such as the user's verdict. */
const POLL_MS = 500;

/** One agent's notebook. Calls may overlap: they take effect in the order in which they came. */
export class Notebook {
  private readonly store: NotebookStore;
  private sent: readonly SentReply[] = [];
  /** The current plan, if another process or an earlier run made it current. */
  private adopted: OpenPlan | undefined;
  private readonly queue = pLimit(1);

  constructor(private readonly options: NotebookOptions) {
    this.store = new NotebookStore(options);
  }

  /** If `signal` aborts, the agent is assumed not to have read the reply. */
  async call(name: string, input: unknown, signal?: AbortSignal): Promise<Reply> {
    // Captured now: parallel tool calls all index the list that the model had, not one in the reply to the first call.
    const { sent } = this;
    const tool = toolNamed(name);
    const ms = tool.waitMs?.(input);
    if (ms) {
      const live = await this.queue(() => this.acknowledge(sent).then(() => this.store.current?.live));
      if (live) await this.untilUserActs(live, ms, signal);
    }
    return this.queue(async () => {
      signal?.throwIfAborted();
      await this.acknowledge(sent);
      const result = await this.runTool(tool, input, sent);
      const { current } = this.store;
      await current?.catchUp();
      const updates = (ms === undefined ? current?.updates() : current?.updatesSinceLastAction()) ?? [];
      const hint = await this.send(updates, { isHint: false, signal, withList: result.isError });
      return { ...result, text: `${result.text}\n\n${hint}` };
    });
  }

  /** The hint to insert before the model's next turn. */
  hint(): Promise<string> {
    return this.queue(async () => {
      await this.refresh();
      const { current } = this.store;
      const last = lastReceived(this.sent);
      const updates = current?.updates(last?.plan === current ? last?.head?.length : undefined) ?? [];
      return this.send(updates, { isHint: true, skip: last?.left });
    });
  }

  /** Runs a user's action on the current plan, queued with the agent's calls. */
  withCurrent<Result>(work: (live: LivePlan | undefined) => Result | Promise<Result>): Promise<Result> {
    return this.queue(async () => {
      await this.refresh();
      return work(this.store.current?.live);
    });
  }

  /** Resolves once no call is writing. */
  async idle(): Promise<void> {
    await this.queue(() => {});
  }

  private async refresh(): Promise<void> {
    if (await this.store.refresh()) this.adopted = this.store.current;
  }

  private async acknowledge(sent: readonly SentReply[]): Promise<void> {
    const { store } = this;
    const last = lastReceived(sent);
    if (last?.head && last.plan === store.current) {
      await last.plan?.markHeard(last.head, last.withUpdates).catch(async (error: unknown) => {
        // The user may have erased the plan since that reply, and then there is nothing to mark.
        await this.refresh();
        if (last.plan === store.current) throw error;
      });
    }
    for (const plan of last?.left.splice(0) ?? []) await store.bookmark.markDelivered(plan);
    await this.refresh();
  }

  private async runTool(tool: Pick<Tool, "run">, input: unknown, sent: readonly SentReply[]): Promise<Reply> {
    const { store, options } = this;
    const recent = sent.slice(Math.max(0, sent.findLastIndex(isReceived)));
    const received = recent.find(isReceived);
    const call: CallContext = {
      store,
      options,
      lists: this.listsIn(recent),
      planWasReplaced: Boolean(received?.plan && received.plan !== store.current && store.current === this.adopted),
    };
    try {
      return { text: await tool.run(input, call), isError: false };
    } catch (error) {
      if (error instanceof Refusal) return { text: `Error: ${error.message}`, isError: true };
      throw error;
    }
  }

  /** The last list that the agent is known to have received, then any later ones that it may have. */
  private listsIn(recent: readonly SentReply[]): Plan[] {
    const { current } = this.store;
    if (!current) return [];
    const own = recent.filter(({ plan }) => plan === current);
    const lists = own.flatMap(({ head }) => head?.state.plan ?? []);
    return own.some(isReceived) ? lists : [current.shownAtFirst, ...lists];
  }

  private async send(
    updates: readonly string[],
    how: Pick<SentReply, "isHint" | "signal"> & { withList?: boolean; skip?: readonly string[] },
  ): Promise<string> {
    const { style, language, reword, link } = this.options;
    const { current: plan, undelivered, damage } = this.store;
    const head = plan?.head;
    const last = lastReceived(this.sent);
    const known = last?.plan === plan ? last?.head?.state.plan : undefined;
    const listIsNew =
      !known || !head || !sameList(known, head.state.plan) || (style === "brief" && Boolean(how.withList));
    const standard = hintFor(head?.state, { style, language, listIsNew, link: plan && link?.(plan.id) });
    const hint = reword ? await reword(standard, head?.state) : standard;
    const left = [...new Set([...undelivered.keys(), ...damage.keys()])].filter((id) => !how.skip?.includes(id));

    how.signal?.throwIfAborted();
    const withUpdates = updates.length > 0;
    if (head) await plan?.markShown(head, withUpdates && !how.isHint);
    const earlier = this.sent.slice(last ? this.sent.indexOf(last) : 0).filter(({ isHint }) => !isHint);
    this.sent = [...earlier, { plan, head, withUpdates, left, isHint: how.isHint, signal: how.signal }];

    const texts = HINT_TEXTS[language];
    const section = (title: string, lines: readonly string[]) => lines.length > 0 && [title, ...lines].join("\n* ");
    const ofLeft = left.flatMap((id) => undelivered.get(id) ?? []);
    const ofDamage = left.flatMap((id) => damage.get(id) ?? []);
    return [
      section(texts.damage, ofDamage),
      section(texts.updatesOnLeftPlan, ofLeft),
      section(texts.updates, updates),
      hint,
    ]
      .filter(Boolean)
      .join("\n\n");
  }

  private async untilUserActs(live: LivePlan, ms: number, signal?: AbortSignal): Promise<void> {
    const { clock } = this.options;
    const enough = new AbortController();
    const over = AbortSignal.any(signal ? [signal, enough.signal] : [enough.signal]);
    const cancel = clock.after(ms, () => enough.abort());
    const stop = live.subscribe((state) => waitsForUser(state) || enough.abort());
    try {
      while (waitsForUser(live.state)) {
        await sleep(clock, POLL_MS, over);
        await live.refresh();
      }
    } catch {
      // The wait is over either way, and the call that follows reports an abort or a storage's failure.
    } finally {
      cancel();
      stop();
    }
  }
}

function isReceived({ signal }: SentReply): boolean {
  return !signal?.aborted;
}

function lastReceived(sent: readonly SentReply[]): SentReply | undefined {
  return sent.findLast((each) => !each.isHint && isReceived(each));
}
