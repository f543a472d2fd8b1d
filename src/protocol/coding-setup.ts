import type { AttachedDocument } from "../plan/background";
import type { AgentInfo } from "./coding-agents";

export const SETUP_ROUTES = {
  /**
   * GET gives the `RepositoryView` to offer, or null: with `?file=ID` the one that holds a followed file, and otherwise the
   * one that the command was started in. PUT is for a second command, which sends its `folders`.
   */
  offered: "/api/coding/offered",
  /** POST `{folder, file?}` gives the `RepositoryView` of a folder that the user has chosen. */
  repository: "/api/coding/repository",
  /** GET lists each `AgentView`. POST `{name}` starts to install one. */
  agents: "/api/coding/agents",
} as const;

export interface SuggestedCommands {
  check?: string;
  setup?: string;
}

export interface RepositoryView {
  /** The absolute path of its top folder. */
  root: string;
  /** Absent if HEAD is detached. */
  branch?: string;
  /** `files` has only the first few. */
  uncommitted: { count: number; files: string[] };
  suggested: SuggestedCommands;
  /** What goes with the followed file, if the request named one. */
  task?: { documents: AttachedDocument[]; taskFile?: string; leftOut: string[] };
}

export interface AgentView extends AgentInfo {
  /** How far an installation has got, from 0 to 1. */
  installing?: number;
  /** Why the last installation failed. */
  installProblem?: string;
  /** For an agent on workers: their names, and whether any of them also runs commands. */
  workers?: string[];
  runsCommands?: boolean;
}
