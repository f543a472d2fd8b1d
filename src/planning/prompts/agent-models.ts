import type { AgentQuestion } from "../../engine/executors/coding/ask-agent";
import type { Model, Models } from "../../llm/model";
import type { Reply } from "../../llm/stream-reply";

/** An agent needs most of its context for the code that it reads. */
const ROOM = 60_000;

const READ_ONLY =
  "You can read the repository in the current folder. Change nothing, run nothing and write no plan file: your reply is all that is wanted.";

/** A coding agent in the place of a model, so that whatever plans or revises can see the code and needs no key. */
export function agentModels(
  agent: string,
  ask: (question: AgentQuestion) => Promise<Reply>,
  onStatus: (status: string) => void = () => {},
): Models {
  const model: Model = {
    name: agent,
    async ask({ prompt: write, json, signal, reserve, admit, onPrompt, onText }) {
      const written = write(ROOM);
      await reserve?.(written);
      await admit?.();
      onPrompt?.(written);
      const schema =
        json && `End with the JSON object as your last message. Its schema: ${JSON.stringify(json.schema)}`;
      const prompt = [...written.messages.map(({ content }) => content), READ_ONLY, schema]
        .filter(Boolean)
        .join("\n\n");
      return ask({ prompt, json: json !== undefined, signal, onText: (text) => void onText?.(text), onStatus });
    },
  };
  return { planner: model, executor: model, reviewer: model, slots: 1 };
}
