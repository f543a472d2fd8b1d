import { tc } from "../base/i18n";
import type { Subtask } from "./schema";

/**
 * What the rest of the program needs to know about who does a subtask. How each kind is carried out is its `Executor`,
 * which sits higher up because running needs the engine.
 */
export interface SubtaskKind {
  name: NonNullable<Subtask["assignee"]>;
  /** Its name in the "Done by" field, in the reader's language. */
  label: string;
  /** Shown on its card. The default kind has none. */
  badge?: "Person" | "Agent" | "Command";
  /** A run starts it once approved, and reruns it when stale. Otherwise the user enters its outcome, which then stays. */
  automatic: boolean;
  /** Planvas prompts a model for it, so it can use tools and documents, and it costs tokens. */
  callsModel: boolean;
  /** It is done in a git worktree, and its outcome has a commit. */
  inRepository?: true;
  /** A rough duration at low complexity, for estimates that have no earlier run to go by. */
  typicalMs: number;
}

const IN_REPOSITORY = { automatic: true, callsModel: false, inRepository: true } as const;

export const SUBTASK_KINDS: Record<SubtaskKind["name"], SubtaskKind> = {
  model: { name: "model", label: tc("done by", "Model"), automatic: true, callsModel: true, typicalMs: 15_000 },
  human: {
    name: "human",
    label: tc("done by", "Person"),
    badge: "Person",
    automatic: false,
    callsModel: false,
    typicalMs: 3_600_000,
  },
  agent: { ...IN_REPOSITORY, name: "agent", label: tc("done by", "Agent"), badge: "Agent", typicalMs: 120_000 },
  command: { ...IN_REPOSITORY, name: "command", label: tc("done by", "Command"), badge: "Command", typicalMs: 20_000 },
};

export const DEFAULT_KIND = SUBTASK_KINDS.model;

type Assigned = Pick<Subtask, "assignee">;

/** The only place that interprets `assignee`. */
export function kindOf({ assignee }: Assigned): SubtaskKind {
  return (assignee && SUBTASK_KINDS[assignee]) ?? DEFAULT_KIND;
}

export function isManual(subtask: Assigned): boolean {
  return !kindOf(subtask).automatic;
}

export function callsModel(subtask: Assigned): boolean {
  return kindOf(subtask).callsModel;
}

export function worksInRepository(subtask: Assigned): boolean {
  return kindOf(subtask).inRepository === true;
}
