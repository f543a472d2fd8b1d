import { type Clock, sleep, systemClock } from "../base/clock";
import type { Message } from "../llm/prompt";
import type { Fetch } from "../llm/provider";
import { wordsIn } from "../plan/words";

export interface Request {
  /**
   * "plan", "merge", "notes", or the subtask's name less a leading "Step ". For other JSON it is the schema's name,
   * and then that of the subtask if there is one, as in "verdict a".
   */
  about: string;
  model: string;
  prompt: string;
  format?: { type: string; json_schema?: { name: string } };
  /** The names of the functions that the request offers. */
  tools: string[];
  /** The contents of the request's `tool` messages, oldest first. */
  results: string[];
  body: Body;
  headers: Headers;
  at: number;
  aborted: boolean;
}

interface Body {
  model: string;
  messages: { role: Message["role"] | "tool"; content: string | null }[];
  response_format?: Request["format"];
  tools?: { function: { name: string } }[];
}

export interface Answer {
  text?: string;
  /** Functions to call, after any text. Arguments that are given as text are sent as they are. */
  calls?: { name: string; input?: object | string }[];
  /** Deltas to send as they are, after the text. */
  deltas?: object[];
  finish?: string;
  /** How long the reply takes in all, spread evenly over its pieces. */
  ms?: number;
  pieces?: number;
  /** The reply stays open after its text until this resolves. */
  until?: Promise<unknown>;
  /** Ends badly after the text: silence, a clean but early close, a reset, or an error chunk. */
  fault?: "stall" | "close" | "reset" | "error";
  /** An HTTP error in place of a reply. */
  status?: number;
  error?: object;
  headers?: Record<string, string>;
  noUsage?: boolean;
  /** Overrides the reported token count. */
  usage?: { prompt_tokens: number; completion_tokens: number };
}

type Script = string | Answer | ((request: Request) => string | Answer | undefined);

/** An OpenAI-compatible endpoint with scripted replies. By default, `a` gets "Outcome of a" and a verdict is "continue". */
export class ScriptedModel {
  readonly requests: Request[] = [];
  models = ["big", "small"];
  /** The input of each call to `/embeddings`. */
  readonly embedded: string[][] = [];
  /** By default, texts are similar to the extent that they share words. */
  embed = (text: string) => {
    const vector = new Array<number>(256).fill(0);
    for (const word of wordsIn(text))
      vector[[...word].reduce((sum, char) => sum * 31 + char.charCodeAt(0), 0) % 251 || 0] = 1;
    return vector;
  };
  key?: string;
  mostAtOnce = 0;
  private open = 0;
  private readonly scripts = new Map<string, Script[]>();

  constructor(private readonly clock: Clock = systemClock) {}

  /** Gives the answers in order, then repeats the last. "verdict" matches any verdict with no script, and "*" any subtask. */
  on(about: string, ...scripts: Script[]): this {
    this.scripts.set(about, scripts);
    return this;
  }

  /** Keeps replies open until the returned function is called. */
  hold(about: string, text = `Outcome of ${about}`): () => void {
    let release = () => {};
    this.on(about, { text, until: new Promise<void>((resolve) => (release = resolve)) });
    return release;
  }

  requestsFor(about: string): Request[] {
    return this.requests.filter((request) => request.about === about);
  }

  get order(): string[] {
    return this.requests.map(({ about }) => about);
  }

  fetch: Fetch = async (url, init) => {
    const headers = new Headers(init.headers);
    const given = headers.get("authorization");
    if (this.key && given !== `Bearer ${this.key}`) return refuse(401, { message: `Incorrect API key: ${given}` });
    if (url.endsWith("/v1/models")) return Response.json({ data: this.models.map((id) => ({ id })) });
    if (url.endsWith("/v1/embeddings")) return this.embeddings(JSON.parse(`${init.body}`));
    if (!url.endsWith("/v1/chat/completions")) return new Response("404 page not found", { status: 404 });

    const body: Body = JSON.parse(`${init.body}`);
    const prompt = body.messages.map(({ content }) => content).join("\n\n");
    const { model, response_format: format } = body;
    const request = {
      about: subjectOf(prompt, format),
      model,
      prompt,
      format,
      tools: body.tools?.map((tool) => tool.function.name) ?? [],
      results: body.messages.flatMap(({ role, content }) => (role === "tool" ? (content ?? "") : [])),
      body,
      headers,
      at: this.clock.now(),
      aborted: false,
    };
    this.requests.push(request);
    if (!this.models.includes(model)) return refuse(404, { message: `The model ${model} does not exist` });

    const answer = this.answerTo(request);
    if (answer.status) return refuse(answer.status, answer.error ?? { message: "Scripted failure" }, answer.headers);
    const stream = this.stream(request, answer, init.signal ?? new AbortController().signal);
    return new Response(stream, { headers: { "content-type": "text/event-stream" } });
  };

  private embeddings({ model, input }: { model: string; input: string[] }): Response {
    if (model !== "embed") return refuse(404, { message: `The model ${model} does not exist` });
    this.embedded.push(input);
    return Response.json({
      data: input.map((text) => ({ embedding: this.embed(text) })),
      usage: { prompt_tokens: 10 },
    });
  }

  private answerTo(request: Request): Answer {
    const kind = request.format?.json_schema?.name ?? "*";
    const otherwise =
      kind === "verdict" ? [JSON.stringify({ action: "continue", reason: "It will do." })] : this.scripts.get("*");
    const scripts = this.scripts.get(request.about) ?? this.scripts.get(kind) ?? otherwise ?? [];
    const script = scripts.length > 1 ? scripts.shift() : scripts[0];
    const answer = typeof script === "function" ? script(request) : script;
    if (typeof answer === "string") return { text: answer };
    return { text: answer?.calls || answer?.deltas ? "" : `Outcome of ${request.about}`, ...answer };
  }

  private stream(request: Request, answer: Answer, signal: AbortSignal): ReadableStream<Uint8Array> {
    const { text = "", ms = 0, pieces = 3, until, fault, calls, finish = calls ? "tool_calls" : "stop" } = answer;
    const deltas = answer.deltas ?? deltasFor(calls ?? [], this.requests.length);
    const aborted = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    const play = async (send: (chunk: object) => void) => {
      for (let piece = 1; piece <= pieces; piece++) {
        // Measured from the start, so that timer delays do not add up.
        if (ms > 0) await sleep(this.clock, request.at + (ms * piece) / pieces - this.clock.now(), signal);
        const content = text.slice((text.length * (piece - 1)) / pieces, (text.length * piece) / pieces);
        send({ choices: [{ index: 0, delta: { ...(piece === 1 && { role: "assistant" }), content } }] });
      }
      for (const delta of deltas) send({ choices: [{ index: 0, delta }] });
      await (fault === "stall" ? aborted : until);
      if (fault === "reset")
        await sleep(this.clock, 20, signal).then(() => Promise.reject(new TypeError("terminated")));
      if (fault === "error") send({ error: { message: "Upstream overloaded" } });
      if (fault) return;
      send({ choices: [{ index: 0, delta: {}, finish_reason: finish }] });
      if (!answer.noUsage) send({ choices: [], usage: answer.usage ?? { prompt_tokens: 100, completion_tokens: 20 } });
    };
    return new ReadableStream({
      start: (controller) => {
        this.mostAtOnce = Math.max(this.mostAtOnce, ++this.open);
        const send = (chunk: object) => controller.enqueue(Buffer.from(`data: ${JSON.stringify(chunk)}\n\n`));
        Promise.race([play(send), aborted])
          .then(() => controller.close())
          .catch((error: unknown) => {
            request.aborted = signal.aborted;
            controller.error(error);
          })
          .finally(() => this.open--);
      },
    });
  }
}

/** As OpenAI streams them: the name first, and then the arguments in fragments. */
function deltasFor(calls: NonNullable<Answer["calls"]>, serial: number): object[] {
  return calls.flatMap(({ name, input = {} }, index) => {
    const written = typeof input === "string" ? input : JSON.stringify(input);
    return [
      { index, id: `call_${serial}_${index}`, type: "function", function: { name, arguments: "" } },
      ...[written.slice(0, 5), written.slice(5)].map((part) => ({ index, function: { arguments: part } })),
    ].map((part) => ({ tool_calls: [part] }));
  });
}

function refuse(status: number, error: object, headers?: Record<string, string>): Response {
  return Response.json({ error }, { status, headers });
}

export function subjectOf(prompt: string, format: Request["format"]): string {
  if (prompt.startsWith("You split a goal")) return "plan";
  if (prompt.startsWith("You take notes")) return "notes";
  const subtask = /^# (?:Under review|To split)\n(?:Step )?(.*)/m.exec(prompt)?.[1];
  if (format?.json_schema) return [format.json_schema.name, subtask].filter(Boolean).join(" ");
  const task =
    [...prompt.matchAll(/^(?:# Your task\n|The step to do now: |(?=Give me (?:the complete|two)))(.*)/gm)].at(
      -1,
    )?.[1] ?? "other";
  return /^(Merge the outcomes|Write the opening and|Give me (the complete|two))/.test(task)
    ? "merge"
    : task.replace(/^Step /, "");
}
