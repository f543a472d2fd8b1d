import type { Embedder } from "./embed";
import type { Model, Models } from "./model";
import { addUsage, estimateTokens, NO_USAGE, type Price, type Prompt, promptTokens, type Usage } from "./prompt";

export const ROLES = ["planner", "executor", "reviewer", "embedder"] as const;
export type Role = (typeof ROLES)[number];

/** One billed attempt at a call. */
export interface Spend {
  role: Role;
  /** The name of the JSON that was asked for, or else "outcome", "notes" or "embedding". */
  purpose: string;
  model: string;
  usage: Usage;
  /** The call repeated a request whose reply could not be parsed. */
  repair?: boolean;
  /** The attempt gave no usable reply: it was dropped, stalled, aborted or filtered, or its prompt was truncated. */
  wasted?: boolean;
}

/** A call whose prompt is built but not yet sent. */
export interface PlannedCall extends Pick<Spend, "role" | "model"> {
  price?: Price;
  promptTokens: number;
}

/** `promptTokens` counts the prompt that was answered, which is shorter than the planned one if that did not fit. */
export interface AnsweredCall extends PlannedCall {
  usage: Usage;
}

/** Releases a budget reservation after the call has been counted. `answered` is absent if there was no reply. */
type Release = (answered?: AnsweredCall) => void;

export interface Meter {
  /** Reserves budget for one call. May wait until some is free, or throw to reject the call. */
  reserve?(call: PlannedCall, signal: AbortSignal): Promise<Release>;
  /** Runs before each attempt, and may throw to reject it. */
  admit?(): Promise<void>;
  count(spend: Spend): void;
}

export function totalUsage(spends: readonly Spend[]): Usage {
  return spends.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
}

/** Wraps the models so that every call, in any role, goes through the meter. */
export function metered(models: Models, meter: Meter): Models {
  const asRole = (role: Role, model: Model): Model => ({
    ...model,
    async ask(question) {
      const purpose = question.json?.name ?? question.purpose ?? "outcome";
      const count = (spend: Pick<Spend, "usage" | "wasted">) =>
        meter.count({ role, purpose, model: modelName, ...spend, ...(question.repair && { repair: true }) });
      const onWasted = (usage: Usage) => {
        question.onWasted?.(usage);
        count({ usage, wasted: true });
      };
      // A switchable model may have another name by the time that it answers.
      let modelName = model.name;
      const admit = async () => {
        modelName = model.name;
        await question.admit?.();
        await meter.admit?.();
      };
      // Node warns of a leak when more than ten calls listen to one signal, as those of one subtask would.
      const signal = AbortSignal.any([question.signal]);
      const callOf = (prompt: Prompt) => ({
        role,
        model: model.name,
        price: model.price,
        promptTokens: promptTokens(prompt),
      });
      let release: Release | undefined;
      let sent: Prompt | undefined;
      let answered: AnsweredCall | undefined;
      const reserve = async (prompt: Prompt) => {
        // A call that moves to another model reserves again.
        release?.();
        await question.reserve?.(prompt);
        release = await meter.reserve?.(callOf(prompt), signal);
      };
      const onPrompt = (prompt: Prompt) => {
        sent = prompt;
        question.onPrompt?.(prompt);
      };
      try {
        const reply = await model.ask({ ...question, signal, reserve, admit, onPrompt, onWasted });
        modelName = reply.model ?? modelName;
        answered = sent && { ...callOf(sent), model: modelName, usage: reply.usage };
        count({ usage: reply.usage });
        return reply;
      } finally {
        release?.(answered);
      }
    },
  });
  const asEmbedder = ({ name, price, embed }: Embedder): Embedder => ({
    name,
    price,
    async embed(texts, signal) {
      const call = { role: "embedder", model: name, price, promptTokens: estimateTokens(texts.join("")) } as const;
      const release = await meter.reserve?.(call, signal);
      try {
        await meter.admit?.();
        const embedded = await embed(texts, signal);
        meter.count({ role: "embedder", purpose: "embedding", model: name, usage: embedded.usage });
        return embedded;
      } finally {
        release?.();
      }
    },
  });
  return {
    slots: models.slots,
    planner: asRole("planner", models.planner),
    executor: asRole("executor", models.executor),
    reviewer: asRole("reviewer", models.reviewer),
    embedder: models.embedder && asEmbedder(models.embedder),
  };
}
