import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { DIALECTS, heardIn, type ModelRequest, type RealAgent, type Reply } from "./model-dialects";

/** What the model does in one reply. Paths are relative to the agent's folder. */
export type Action =
  | { say: string }
  | { write: string; text: string }
  /** An agent overwrites a file only if it has read it. */
  | { read: string }
  | { run: string }
  | { mcp: string; input: object }
  | { tool: string; input: object }
  | { status: 401 | 429 | 500 };

/** One call to the model. */
export interface Asked {
  /** The first line of the session's task: a subtask's name, or "Resolve a merge conflict". */
  card: string;
  /** All of the session's prompts, oldest first. */
  prompts: string[];
  prompt: string;
  /** What the tools have returned since the latest prompt. */
  results: string[];
  folder: string;
  /** The whole request. */
  body: string;
}

const FOLDER = /(?:orking directory: |<cwd>|working in the directory: )(\/[^\s<\\"]+)/g;
const ERRORS = { 401: "authentication_error", 429: "rate_limit_error", 500: "api_error" };

/** A scripted model for a real agent, on a free loopback port. As the agent's proxy, it also refuses all other traffic. */
export class AgentModel {
  url = "";
  readonly calls: Asked[] = [];
  /** The replies to a prompt, in order: each follows the result of the one before. After the last, it says "Done." */
  script: (asked: Asked) => Action[] = () => [];

  private readonly server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    if (body && /^\/v1\/(messages|chat\/completions|responses)(\?|$)/.test(`${request.url}`))
      this.answer(body, response);
    else response.writeHead(404).end();
  });

  private constructor(private readonly agent: RealAgent) {}

  static async start(agent: RealAgent): Promise<AgentModel> {
    const model = new AgentModel(agent);
    await once(model.server.listen(0, "127.0.0.1"), "listening");
    model.url = `http://127.0.0.1:${(model.server.address() as AddressInfo).port}`;
    return model;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private answer(body: string, response: ServerResponse): void {
    const request: ModelRequest = JSON.parse(body);
    // Agents also call the model for a title, a suggestion or their memory.
    const isAside = !request.tools?.length || /\[SUGGESTION MODE|memory extraction subagent/.test(body);
    const asked = askedIn(request, body);
    if (!isAside) this.calls.push(asked);
    const action = (isAside ? undefined : this.script(asked)[asked.results.length]) ?? { say: "Done." };
    if ("status" in action) {
      const error = { type: ERRORS[action.status], message: `Scripted ${ERRORS[action.status].replaceAll("_", " ")}` };
      response.writeHead(action.status, { "content-type": "application/json", "retry-after-ms": "10" });
      response.end(JSON.stringify({ type: "error", error }));
      return;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of DIALECTS[this.agent].events(this.replyFor(action, asked.folder))) {
      response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  private replyFor(action: Exclude<Action, { status: number }>, folder: string): Reply {
    const dialect = DIALECTS[this.agent];
    const call = ([tool, input]: [string, object]) => ({ id: `call_${this.calls.length}`, tool, input });
    if ("say" in action) return { text: action.say };
    if ("write" in action) return call(dialect.write(resolve(folder, action.write), action.text));
    if ("read" in action) return call(dialect.read(resolve(folder, action.read)));
    if ("run" in action) return call(dialect.run(action.run));
    return call(["mcp" in action ? dialect.mcp(action.mcp) : action.tool, action.input]);
  }
}

function askedIn(request: ModelRequest, body: string): Asked {
  const heard = heardIn(request);
  const prompts = heard.flatMap((one) => ("prompt" in one ? one.prompt : []));
  const latest = heard.slice(heard.findLastIndex((one) => "prompt" in one));
  return {
    card: /^# Your task\n(Resolve a merge conflict|.*)/m.exec(prompts.join("\n"))?.[1] ?? "",
    prompts,
    prompt: prompts.at(-1) ?? "",
    results: latest.flatMap((one) => ("result" in one ? one.result : [])),
    folder: [...body.matchAll(FOLDER)].at(-1)?.[1] ?? "/nowhere",
    body,
  };
}
