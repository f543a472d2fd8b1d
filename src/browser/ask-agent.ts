import { addMessages } from "../base/messages";
import { Refusal } from "../base/refusal";
import type { AgentQuestion } from "../engine/executors/coding/ask-agent";
import type { Models } from "../llm/model";
import type { Reply } from "../llm/stream-reply";
import { agentModels } from "../planning/prompts/agent-models";
import { ASK_AGENT_ROUTE, type AskRequest, type AskUpdate } from "../protocol/coding-ask";
import { fetchFromServer, SERVER_UNREACHABLE } from "./local-server";

type Asked = Pick<AskRequest, "repository" | "agent">;

/** Models that are answered by a coding agent, which the local command starts in the repository. */
export function modelsOfAgent(asked: Asked, onStatus?: (status: string) => void): Models {
  return agentModels(asked.agent, (question) => ask(asked, question), onStatus);
}

async function ask(
  { repository, agent }: Asked,
  { prompt, json, signal, onText, onStatus }: AgentQuestion,
): Promise<Reply> {
  const body = JSON.stringify({ repository, agent, prompt, json } satisfies AskRequest);
  const response = await fetchFromServer(ASK_AGENT_ROUTE, { method: "POST", body, signal });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let [unread, message] = ["", ""];
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    signal.throwIfAborted();
    if (!chunk || chunk.done) throw new Refusal(SERVER_UNREACHABLE);
    const lines = (unread + chunk.value).split("\n");
    unread = lines.pop() ?? "";
    for (const line of lines) {
      const update: AskUpdate = JSON.parse(line);
      addMessages(update.messages);
      if ("reply" in update) return update.reply;
      if ("problem" in update) throw new Refusal(update.problem);
      if ("status" in update) onStatus(update.status);
      else message = message.slice(0, update.keep) + update.text;
    }
    onText(message);
  }
}
