import { randomUUID } from "node:crypto";
import { english } from "../base/format-message";
import { Refusal } from "../base/refusal";
import { type AgentQuestion, askAgent } from "../engine/executors/coding/ask-agent";
import { openWorkspace } from "../node/coding/open-workspace";
import { Home } from "../node/home";
import { agentModels } from "../planning/prompts/agent-models";
import { printStatus } from "./terminal";

export interface AgentPlannerFlags {
  repo?: string;
  agent?: string;
  check?: string;
  setup?: string;
  explore?: boolean;
}

/** The models for `planvas plan --repo DIR --agent NAME`, and the settings that its plan gets. */
export async function agentPlanner(flags: AgentPlannerFlags, onStatus: (status: string) => void) {
  const { repo, agent, check, setup } = flags;
  if (repo === undefined) throw new Refusal("--agent, --check and --setup need a repository. Add --repo DIR.");
  if (agent === undefined)
    throw new Refusal("An agent plans the work in a repository. Add --agent NAME: see planvas agents.");
  if (flags.explore) throw new Refusal("An agent cannot --explore, as it would read the code again for every idea.");
  const workspace = await openWorkspace(repo, new Home());
  await workspace.agents.check(agent);
  const { length } = (await workspace.repository.status()).uncommitted;
  if (length > 0)
    printStatus(
      english(
        "warning: The agent plans from HEAD, without the uncommitted changes to {length, plural, one {# file} other {# files}}.",
        { length },
      ),
    );
  const ask = (question: AgentQuestion) => askAgent(workspace, agent, randomUUID(), question);
  return { models: agentModels(agent, ask, onStatus), coding: { agent, check, setup } };
}
