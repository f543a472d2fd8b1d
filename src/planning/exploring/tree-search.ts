import pLimit, { type LimitFunction } from "p-limit";
import { msg } from "../../base/messages";
import { BudgetSpent } from "../../engine/status/budget";
import type { Parsed } from "../../llm/ask-for-json";
import { metered } from "../../llm/meter";
import type { Model, Models, Question } from "../../llm/model";
import { omitUndefined } from "../../plan/records";
import { isPruned, type ThoughtPath, thoughtPathsOf } from "../../plan/thought-paths";
import { callsToExplore, type Exploration, type Thought, type ThoughtTree } from "../../plan/thoughts";
import { catchFault } from "../prompts/catch-fault";
import {
  askForIdeas,
  askForRating,
  type Ideas,
  type QuestionOptions,
  type Rating,
  type Topic,
} from "./thought-questions";

/** The replies that a search has received, as plain data. A resumed search does not request them again. */
export interface SearchProgress {
  calls: NonNullable<ThoughtTree["calls"]>;
  /** Keyed by thought id. The ideas for the first level are under "". */
  ideas: Record<string, { value: Ideas }>;
  screenings: Record<string, Parsed<Rating>>;
  ratings: Record<string, Parsed<Rating>>;
}

/** Options for resuming an interrupted search. */
export interface Resumable {
  /** From an earlier search of the same topic, with the same exploration. */
  progress?: SearchProgress;
  onProgress?: (progress: SearchProgress) => void;
}

export interface SearchOptions extends Pick<Question, "signal" | "onSetback">, Resumable {
  models: Models;
  exploration: Exploration;
  topic: Topic;
  /** Gets the tree each time that it changes. */
  onGrowth?: (tree: ThoughtTree) => void;
}

interface SearchResult extends Omit<Ideas, "ideas"> {
  tree: ThoughtTree;
}

const FALLBACK_SCORE = 0.5;

/** Grows a tree level by level. It ends with at least one path, or throws. */
export function searchTree(seed: Omit<ThoughtTree, "thoughts">, options: SearchOptions): Promise<SearchResult> {
  return new Search(seed, options).run();
}

class Search {
  private tree: ThoughtTree;
  private readonly progress: SearchProgress;
  private readonly models: Models;
  private readonly limit: LimitFunction;
  private readonly aborter = new AbortController();
  private readonly signal: AbortSignal;

  constructor(
    seed: Omit<ThoughtTree, "thoughts">,
    private readonly options: SearchOptions,
  ) {
    this.tree = { ...seed, thoughts: [] };
    const calls = { made: 0, most: callsToExplore(options.exploration), repairs: 0 };
    this.progress = structuredClone(options.progress ?? { calls, ideas: {}, screenings: {}, ratings: {} });
    this.limit = pLimit(options.models.slots);
    this.signal = AbortSignal.any([options.signal, this.aborter.signal]);
    this.models = metered(options.models, {
      count: ({ repair }) => {
        const kind = repair ? "repairs" : "made";
        this.progress.calls[kind]++;
      },
    });
  }

  async run(): Promise<SearchResult> {
    try {
      this.updateTree({});
      const { value } = await this.ideasAfter([]);
      await this.addChildren([], value);
      for (let level = 1; ; level++) {
        const beam = this.prune(level);
        if (beam.length === 0) return { tree: this.tree, title: value.title, closing: value.closing };
        await Promise.all(beam.map((path) => this.expand(path)));
      }
    } finally {
      // A fault that ends the search must not leave its other calls running.
      this.aborter.abort();
    }
  }

  private async expand({ end, thoughts }: ThoughtPath): Promise<void> {
    const read = await catchRecoverable(this.ideasAfter(thoughts));
    if ("problem" in read)
      this.updateThought(end, { deadEnd: msg("It could not be followed. {problem}", { problem: read.problem }) });
    else if (read.value.ideas.length === 0)
      this.updateThought(end, { deadEnd: msg("The model saw no need for a further step.") });
    else await this.addChildren(thoughts, read.value);
  }

  private ideasAfter(before: readonly Thought[]): Promise<{ value: Ideas }> {
    const question = (asking: QuestionOptions) => askForIdeas(before, this.options.exploration, asking);
    return this.ask(this.progress.ideas, before.at(-1)?.id ?? "", this.models.planner, question);
  }

  private async addChildren(before: readonly Thought[], { ideas }: Ideas): Promise<void> {
    const parent = before.at(-1)?.id;
    const siblings = ideas.map((idea, at) =>
      omitUndefined<Thought>({ id: parent ? `${parent}.${at + 1}` : `${at + 1}`, parent, ...idea }),
    );
    this.updateTree({ thoughts: [...this.tree.thoughts, ...siblings] });
    await Promise.all(siblings.map(async (thought) => this.updateThought(thought, await this.rate(before, thought))));
  }

  /** A thought whose rating failed is never pruned, since nothing is known against it. */
  private async rate(before: readonly Thought[], thought: Thought): Promise<Partial<Thought>> {
    const { screen, pruneBelow } = this.options.exploration;
    const { screenings, ratings } = this.progress;
    const rateOn = (model: Model, cache: typeof ratings) =>
      catchRecoverable(this.ask(cache, thought.id, model, (asking) => askForRating(before, thought, asking)));
    const screened = screen ? await rateOn(this.models.executor, screenings) : undefined;
    if (screened && "value" in screened && screened.value.score < pruneBelow) {
      return { ...screened.value, cut: "screened" };
    }
    const read = await rateOn(this.models.planner, ratings);
    if ("problem" in read) return { score: FALLBACK_SCORE, flag: read.problem };
    return { ...read.value, ...(read.value.score < pruneBelow && { cut: "pruned" }) };
  }

  /** Prunes a scored level, and returns the paths to expand. */
  private prune(level: number): ThoughtPath[] {
    const { keep, depth, pruneBelow } = this.options.exploration;
    const bestFirst = thoughtPathsOf(this.tree)
      .all.filter(({ thoughts }) => thoughts.length === level)
      .sort((one, other) => (other.end.score ?? 0) - (one.end.score ?? 0) || other.sum - one.sum);
    const unpruned = bestFirst.filter(({ end }) => !isPruned(end));
    const [best] = bestFirst;
    const low = pruneBelow.toFixed(2);
    if (!best) {
      this.note(msg("No idea came for step {level}, so the search ended before it.", { level }));
    } else if (unpruned.length === 0 && level > 1) {
      this.note(msg("Every idea for step {level} scored under {low}, so the search ended before it.", { level, low }));
    } else if (unpruned.length === 0) {
      this.note(
        msg(
          "Every first step scored under {low}. The best of them was kept all the same, so read the plan with care.",
          { low },
        ),
      );
      this.updateThought(best.end, { cut: undefined });
      unpruned.push(best);
    }
    if (level === depth) return [];
    for (const { end } of unpruned.slice(keep)) this.updateThought(end, { cut: "outranked" });
    return unpruned.slice(0, keep);
  }

  /** Asks the model unless `cache` has an answer for `id`, and caches the answer. */
  private async ask<Answer>(
    cache: Record<string, Answer>,
    id: string,
    model: Model,
    question: (asking: QuestionOptions) => Promise<Answer>,
  ): Promise<Answer> {
    const earlier = cache[id];
    if (earlier) return earlier;
    const { topic, onSetback, onProgress } = this.options;
    const answer = await this.limit(() => {
      this.signal.throwIfAborted();
      return question({ model, topic, onSetback, signal: this.signal });
    });
    cache[id] = answer;
    onProgress?.(structuredClone(this.progress));
    return answer;
  }

  private updateThought({ id }: Thought, fields: Partial<Thought>): void {
    const marked = (thought: Thought) => (thought.id === id ? omitUndefined({ ...thought, ...fields }) : thought);
    this.updateTree({ thoughts: this.tree.thoughts.map(marked) });
  }

  private note(note: string): void {
    this.updateTree({ notes: [...(this.tree.notes ?? []), note] });
  }

  private updateTree(fields: Partial<ThoughtTree>): void {
    this.tree = { ...this.tree, ...fields, calls: { ...this.progress.calls } };
    this.options.onGrowth?.(this.tree);
  }
}

/** Turns a failed call or a spent budget into a problem, so the search keeps its results. Halting faults still throw. */
function catchRecoverable<Value>(asking: Promise<Parsed<Value>>): Promise<Parsed<Value>> {
  return catchFault(asking).catch((error: unknown) => {
    if (error instanceof BudgetSpent) return { problem: error.message };
    throw error;
  });
}
