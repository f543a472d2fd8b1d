import type { Fetch } from "../../llm/provider";
import { type Call, parseCall } from "./call";
import type { InvariantChecker } from "./invariant-checker";
import { type Reply, replyTo } from "./replies";
import type { Runner } from "./runner";
import { TOKENS } from "./scenario";
import type { SimulatedTools } from "./tools";
import type { SimulatedProcess, World } from "./world";

const FAULTS = ["500", "503", "reset", "close", "stall", "error chunk", "no connection"] as const;

/** A fake OpenAI-compatible endpoint that injects faults. The real client talks to it. */
export class SimulatedProvider {
  private served = 0;
  private window = { endsAt: 0, calls: 0 };

  constructor(
    private readonly world: World,
    private readonly checker: InvariantChecker,
    private readonly tools: SimulatedTools,
  ) {}

  fetchFor(process: SimulatedProcess, runner: Runner): Fetch {
    return async (url, { body, signal }) => {
      signal?.throwIfAborted();
      if (process.dead) throw new TypeError("fetch failed");
      if (url.endsWith("/models")) return Response.json({ data: [] });
      if (url.endsWith("/embeddings")) return this.embed(runner);
      return this.chat(parseCall(`${body}`), process, runner, signal);
    };
  }

  private embed(runner: Runner): Response {
    this.checker.embedded(TOKENS.embedding, runner);
    const data = [[1, 0], this.world.random.oneOf([1, 0], [0, 1])].map((embedding) => ({ embedding }));
    return Response.json({ data, usage: { prompt_tokens: TOKENS.embedding } });
  }

  private chat(call: Call, process: SimulatedProcess, runner: Runner, signal?: AbortSignal | null): Response {
    const { world, checker } = this;
    const { random, scenario, faultsStopped } = world;
    const limited = this.limit();
    const connection = checker.called(call, runner);
    process.onKilled(() => checker.dropped(call));
    if (limited) {
      connection.limited(limited.waitMs);
      return errorResponse(429, "Slow down", limited.waitMs ? { "retry-after": `${limited.waitMs / 1000}` } : {});
    }
    const rare = random.chance(0.1) && random.oneOf("400", "401");
    const fault = !faultsStopped && random.chance(scenario.faults) ? rare || random.oneOf(...FAULTS) : undefined;
    if (fault === "no connection" || Number(fault)) {
      connection.failed(`${fault}`);
      if (fault === "no connection") throw new TypeError("fetch failed");
      return errorResponse(Number(fault), "No");
    }

    const reply = this.tools.callFor(call, runner) ?? replyTo(call, world);
    const ms = random.oneOf(5, 40, 40, 300, 2000, 20_000) + random.between(0, 10);
    let owed = fault ? TOKENS.brokenOff : 0;
    const charge = (maybeLost: boolean) => {
      if (owed > 0) checker.bill.charge(owed, maybeLost || runner.isOver);
      owed = 0;
    };
    signal?.addEventListener("abort", () => {
      connection.hungUp(fault === "stall");
      charge(true);
    });
    const passed = new Promise<void>((resolve) => {
      const cancel = fault === "stall" ? undefined : process.clock.after(ms, resolve);
      signal?.addEventListener("abort", () => resolve(cancel?.()));
    });
    return streamOf(async function* () {
      if (fault)
        yield encodeEvent({
          choices: [{ delta: { content: "Half" } }],
          usage: { prompt_tokens: TOKENS.brokenOff - 1, completion_tokens: 1 },
        });
      await passed;
      signal?.throwIfAborted();
      if (!fault) {
        connection.answered(reply, TOKENS.reply);
        return yield encodeEvent(chunkOf(reply));
      }
      connection.failed(fault);
      charge(false);
      if (fault === "reset") throw new TypeError("terminated");
      if (fault === "error chunk") yield encodeEvent({ error: { message: "Overloaded" } });
    });
  }

  /** Counts a call against the rate limit, or refuses it. Only the quota is lifted when the faults stop. */
  private limit(): { waitMs?: number } | undefined {
    const { scenario, clock, faultsStopped } = this.world;
    const limit = scenario.rateLimit;
    if (!limit) return undefined;
    if (limit.kind === "at once") return this.checker.callsOpen >= limit.calls ? {} : undefined;
    if (limit.kind === "quota") {
      if (faultsStopped || this.served++ < limit.calls) return undefined;
      return limit.namesWait ? { waitMs: this.world.random.oneOf(5000, 3_600_000) } : {};
    }
    if (clock.now() >= this.window.endsAt) this.window = { endsAt: clock.now() + limit.ms, calls: 0 };
    if (this.window.calls++ < limit.calls) return undefined;
    return limit.namesWait ? { waitMs: Math.ceil((this.window.endsAt - clock.now()) / 1000) * 1000 } : {};
  }
}

function chunkOf({ text, toolCall, finish = "stop" }: Reply): object {
  const made = toolCall && { name: toolCall.name, arguments: JSON.stringify({ deed: toolCall.deed }) };
  return {
    choices: [{ delta: { content: text, tool_calls: made && [{ index: 0, function: made }] }, finish_reason: finish }],
    usage: { prompt_tokens: TOKENS.reply - 20, completion_tokens: 20 },
  };
}

function encodeEvent(chunk: object): Uint8Array {
  return Buffer.from(`data: ${JSON.stringify(chunk)}\n\n`);
}

function streamOf(chunks: () => AsyncGenerator<Uint8Array>): Response {
  const source = chunks();
  const body = new ReadableStream<Uint8Array>({
    async pull(output) {
      const { done, value } = await source.next();
      if (done) output.close();
      else output.enqueue(value);
    },
  });
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

function errorResponse(status: number, message: string, headers: Record<string, string> = {}): Response {
  return Response.json({ error: { message } }, { status, headers });
}
