import type { Tool, ToolRegistry } from "../../../engine/executors/model/tool-use/tool";
import type { PageCall } from "../../../library/handover/kept-calls";
import type { Fetch } from "../../../llm/provider";
import type { Harness } from "../harness";
import type { Runner } from "../runner";
import type { SimulatedProcess } from "../world";
import type { Connection } from "./connection";

/** The models and tools of a page's run. Its command makes each call, so that the call can outlive the page. */
export function relayedDependencies(
  harness: Harness,
  page: SimulatedProcess,
  { id, command }: Connection,
  runner: Runner,
) {
  const { world, provider, tools } = harness;
  const { calls, process } = command;
  const underWay = new Set<PageCall<unknown>>();
  page.onKilled(() => underWay.forEach((call) => void call.disconnected()));

  function relay<Result>(make: () => PageCall<Result>, signal?: AbortSignal | null) {
    signal?.throwIfAborted();
    if (page.dead || process.dead) throw new TypeError("fetch failed");
    const call = make();
    underWay.add(call);
    const end = (how: "abort" | "received") => !page.dead && underWay.delete(call) && call[how]();
    signal?.addEventListener("abort", () => end("abort"));
    return { result: call.result, received: () => end("received") };
  }

  const direct = provider.fetchFor(process, runner);
  const fetch: Fetch = async (url, init) => {
    const { result, received } = relay(() => calls.fetchForPage(id, direct, url, init), init.signal);
    return notifyingAtEnd(await result, received);
  };
  const own = tools.toolboxFor(process, runner);
  const relayed = own.tools().map(
    (tool): Tool => ({
      ...tool,
      async call(input, signal, key) {
        const { result, received } = relay(
          () => calls.callToolForPage(id, key, (kept) => tool.call(input, kept)),
          signal,
        );
        return result.finally(received);
      },
    }),
  );
  const registry: ToolRegistry | undefined = world.scenario.hasTools ? { ...own, tools: () => relayed } : undefined;
  return { models: harness.modelsFor(page, fetch), registry };
}

function notifyingAtEnd(response: Response, onEnd: () => void): Response {
  const source = response.body?.getReader();
  const pull = async (output: ReadableStreamDefaultController<Uint8Array>) => {
    const chunk = await source?.read();
    if (chunk?.value) return output.enqueue(chunk.value);
    onEnd();
    output.close();
  };
  return new Response(new ReadableStream({ pull }), response);
}
