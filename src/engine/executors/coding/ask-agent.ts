import { joinMessages, msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { excerpt } from "../../../base/text";
import type { Reply } from "../../../llm/stream-reply";
import type { TranscriptUpdate } from "./transcript";
import type { Workspace } from "./workspace";

export interface AgentQuestion {
  prompt: string;
  /** The reply must be JSON. */
  json: boolean;
  signal: AbortSignal;
  /** Receives the whole of the agent's current message. */
  onText(text: string): void;
  onStatus(status: string): void;
}

const ONLY_JSON = "Nothing more is needed. Reply now with the JSON object itself, in your message.";

/**
 * Has an agent answer from the code at HEAD. It works in a read-only mode, and in a worktree, so that an agent which
 * ignores the mode still changes nothing of the user's. `key` must be one that no other question is using.
 */
export async function askAgent(
  workspace: Workspace,
  agent: string,
  key: string,
  question: AgentQuestion,
): Promise<Reply> {
  const { repository, agents } = workspace;
  const { prompt, json, signal, onText, onStatus } = question;
  await agents.check(agent);
  onStatus(msg("Starting {agent}", { agent }));
  const worktree = await repository.openWorktree({
    key,
    owner: key,
    commit: await repository.head(),
    reuse: false,
    signal,
  });
  let cost: number | undefined;
  let message = "";
  const onUpdate = (update: TranscriptUpdate) => {
    if (update.type === "message") message += update.text;
    else if (update.type === "tool") message = "";
    if (update.type === "message") onText(message);
    else if (update.type === "tool" && update.title) onStatus(excerpt(update.title, 80));
  };
  try {
    const session = await agents.open({
      ...{ agent, folder: worktree.folder, readOnly: true, signal, onUpdate },
      onCost: (total) => (cost = total),
      permit: async () => ({ allowed: false }),
    });
    try {
      onStatus(msg("Reading the code"));
      let turn = await session.prompt(prompt);
      // An agent that is refused something, or that writes its plan to a file, ends without the reply.
      if (json && turn.end !== "refused" && !/\{\s*"/.test(turn.text)) {
        message = "";
        turn = await session.prompt(ONLY_JSON);
      }
      if (turn.end === "refused")
        throw new Refusal(joinMessages([msg("{agent} refused.", { agent }), excerpt(turn.text, 400)]));
      return { text: turn.text.trim(), cutOff: turn.end === "cut short", usage: { input: 0, output: 0, cost } };
    } finally {
      await session.close();
    }
  } finally {
    await worktree.remove();
  }
}
