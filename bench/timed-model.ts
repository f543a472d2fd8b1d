import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { subjectOf } from "../src/testing/scripted-model";

export const REPLY = "word ".repeat(100);
const PIECE_MS = 50;
const MAX_PIECES = 20;

interface Call {
  subtask: string;
  request: object;
  start: number;
  end?: number;
}

/**
 * A model that streams the same reply to every subtask, over that subtask's duration. The tests' scripted model would
 * do, but it spends milliseconds on each call, and those would count as the caller's.
 */
export class TimedModel {
  url = "";
  msFor = (_subtask: string) => 0;
  calls: Call[] = [];
  mostAtOnce = 0;
  private open = 0;

  private readonly server = createServer((incoming, response) => {
    if (incoming.url !== "/v1/chat/completions") return void response.writeHead(404).end();
    const chunks: Buffer[] = [];
    incoming.on("data", (chunk) => chunks.push(chunk));
    incoming.on("end", () => this.reply(Buffer.concat(chunks), response));
  });

  static async start(): Promise<TimedModel> {
    const model = new TimedModel();
    await once(model.server.listen(0, "127.0.0.1"), "listening");
    model.url = `http://127.0.0.1:${(model.server.address() as AddressInfo).port}/v1`;
    return model;
  }

  get env(): Record<string, string> {
    return { OPENAI_BASE_URL: this.url, PLANVAS_PLANNER_MODEL: "big", PLANVAS_EXECUTOR_MODEL: "small" };
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async reply(body: Buffer, response: ServerResponse): Promise<void> {
    const start = performance.now();
    const request: { messages: { content: string }[] } = JSON.parse(`${body}`);
    const subtask = subjectOf(request.messages.map(({ content }) => content).join("\n\n"), undefined);
    const call: Call = { subtask, request, start };
    this.calls.push(call);
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.open);

    const ms = this.msFor(subtask);
    const pieces = Math.min(MAX_PIECES, 1 + Math.floor(ms / PIECE_MS));
    const send = (chunk: object) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    for (let piece = 1; piece <= pieces; piece++) {
      // Measured from the start, so that timer delays do not add up. A timer may also fire early.
      const due = start + (ms * piece) / pieces;
      while (performance.now() < due) await sleep(due - performance.now());
      const content = REPLY.slice((REPLY.length * (piece - 1)) / pieces, (REPLY.length * piece) / pieces);
      send({ choices: [{ index: 0, delta: { ...(piece === 1 && { role: "assistant" }), content } }] });
    }
    send({ choices: [{ index: 0, delta: {}, finish_reason: "stop" }] });
    send({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 20 } });
    response.end();
    call.end = performance.now();
    this.open--;
  }
}
