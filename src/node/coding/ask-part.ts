import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { stream } from "hono/streaming";
import { msg, withMessages } from "../../base/messages";
import { messageOf } from "../../base/text";
import { ASK_AGENT_ROUTE, type AskRequest, type AskUpdate, askRequestSchema } from "../../protocol/coding-ask";
import type { Home } from "../home";
import { readBody, type ServerPart } from "../server-part";

/** Lets a page plan and revise with a coding agent. The agent is stopped when the page goes or the server closes. */
export function askPart(home: Home): ServerPart {
  const closed = new AbortController();
  const asking = new Set<Promise<unknown>>();
  return {
    routes: new Hono().post(ASK_AGENT_ROUTE, async (c) => {
      const request = await readBody(c, askRequestSchema, msg("That is not a question for an agent."));
      return stream(c, async (response) => {
        const left = new AbortController();
        response.onAbort(() => left.abort());
        const send = (update: AskUpdate) => response.writeln(JSON.stringify(withMessages(update)));
        const asked = ask(home, request, AbortSignal.any([left.signal, closed.signal]), send).then(
          (reply) => send({ reply }),
          (error: unknown) => send({ problem: messageOf(error) }),
        );
        asking.add(asked);
        await asked.finally(() => asking.delete(asked));
      });
    }),
    async close() {
      closed.abort();
      await Promise.allSettled(asking);
    },
  };
}

async function ask(home: Home, request: AskRequest, signal: AbortSignal, send: (update: AskUpdate) => unknown) {
  const { repository, agent, ...question } = request;
  const [{ openWorkspace }, { askAgent }] = await Promise.all([
    import("./open-workspace"),
    import("../../engine/executors/coding/ask-agent"),
  ]);
  const workspace = await openWorkspace(repository, home);
  let sent = "";
  return askAgent(workspace, agent, randomUUID(), {
    ...question,
    signal,
    onStatus: (status) => send({ status }),
    onText(text) {
      const keep = text.startsWith(sent) ? sent.length : 0;
      send({ keep, text: text.slice(keep) });
      sent = text;
    },
  }).finally(workspace.close);
}
