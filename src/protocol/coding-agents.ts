/** A coding agent that Planvas knows, or that `agents.json` names. */
export interface AgentInfo {
  /** What a plan and `--agent` call it. */
  name: string;
  title: string;
  /** "installable" means that Planvas can install its pinned package. */
  state: "ready" | "installable" | "unavailable";
  /** Whether the user has the agent's own program, though perhaps not its adapter. */
  found: boolean;
  /** Why it is not ready, with the way on. */
  problem?: string;
  /** What installing would fetch, and about how much disk that takes. */
  install?: { package: string; bytes: number };
  /** How to log in, in a sentence. */
  login?: string;
}
