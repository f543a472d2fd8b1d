import * as z from "zod";
import type { Clock } from "../base/clock";
import { formatDuration } from "../base/format";
import { joinTranslated, t } from "../base/i18n";
import { atMost } from "../base/messages";
import { quote } from "../base/text";
import { runsOnEngine } from "./built-in";
import { requestJson } from "./client";
import { diagnose, finalFault } from "./diagnose";
import { adaptDialect, initialDialect } from "./dialect";
import { embedderAt } from "./embed";
import { ModelFault } from "./fault";
import type { Message, Price, Prompt } from "./prompt";
import type { Provider } from "./provider";
import { chatModels, type ModelSettings } from "./settings";
import { type Call, type Reply, streamReply } from "./stream-reply";
import type { ToolContext } from "./tool-calls";

export interface ListedModel {
  name: string;
  price?: Price;
}

/** OpenRouter gives dollars a token, as text, and "-1" for a router, whose price varies. */
const perMillion = z
  .string()
  .regex(/^\d*\.?\d+(e-\d+)?$/i)
  .transform((perToken) => Number((Number(perToken) * 1e6).toPrecision(12)));
const pricedSchema = z
  .object({
    pricing: z.object({
      prompt: perMillion,
      completion: perMillion,
      input_cache_read: perMillion.optional().catch(undefined),
    }),
  })
  .transform(
    ({ pricing }): Price => ({
      input: pricing.prompt,
      output: pricing.completion,
      cachedInput: pricing.input_cache_read,
    }),
  );

export async function listModels(provider: Provider, clock: Clock, signal: AbortSignal): Promise<ListedModel[]> {
  try {
    const { data } = await requestJson<{ data?: { id: string }[] }>(provider, "/models", { signal, timeoutMs: 15_000 });
    const prices = new Map(data?.map((model) => [model.id, pricedSchema.safeParse(model).data]));
    return [...prices.keys()].sort().map((name) => ({ name, price: prices.get(name) }));
  } catch (error) {
    throw await finalFault(diagnose(error, provider, clock), provider, signal);
  }
}

/** Tests every configured model. Throws if one does not answer, and warns about any that cannot call tools. */
export async function testConnection(
  settings: ModelSettings,
  providerFor: (model: string) => Provider,
  clock: Clock,
  signal: AbortSignal,
): Promise<{ summary: string; warnings: string[] }> {
  const answers: string[] = [];
  const check = async (model: string, test: typeof testModel) =>
    answers.push(
      t("{model} answered in {duration}", {
        model,
        duration: formatDuration(await test(providerFor(model), model, clock, signal)),
      }),
    );
  for (const model of chatModels(settings)) await check(model, testModel);
  if (settings.embeddingModel) await check(settings.embeddingModel, testEmbedder);

  const warnings: string[] = [];
  const callers: string[] = [];
  // The planner's model does the last subtask. The built-in engine is never offered tools.
  for (const model of new Set([settings.plannerModel, settings.executorModel])) {
    if (runsOnEngine(settings, model)) continue;
    const problem = await testTools(providerFor(model), model, clock, signal);
    if (problem) warnings.push(problem);
    else callers.push(model);
  }
  const summary = joinTranslated([
    t("Connected: {answers}.", { answers: atMost(answers) }),
    callers.length > 0 && t("Tools work with {models}.", { models: callers }),
  ]);
  return { summary, warnings };
}

/** Makes one small real call, since listing models proves neither the key nor the model. Returns the latency in ms. */
export function testModel(provider: Provider, model: string, clock: Clock, signal: AbortSignal): Promise<number> {
  const prompt: Prompt = { messages: [{ role: "user", content: "Reply with the word OK." }] };
  const call: Call = { model, prompt, dialect: initialDialect(provider), signal, onText: () => "enough" };
  return timed(provider, clock, signal, () => callWithoutRetry(provider, clock, call));
}

const TEST_TOOL = {
  name: "get_time",
  description: "Gives the time of day in a city.",
  parameters: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
};

/**
 * Has a model call a tool and then read its result, since many providers reject only one of the two. Returns a warning
 * on failure: a model that cannot use tools still works for subtasks that have none.
 */
async function testTools(provider: Provider, model: string, clock: Clock, signal: AbortSignal) {
  const messages: Message[] = [
    { role: "user", content: `What time is it in Lima? Call ${TEST_TOOL.name} to find out.` },
  ];
  const onText = (text: string) => (text.length > 2000 ? "enough" : undefined);
  const call: Call = { model, prompt: { messages }, dialect: initialDialect(provider), signal, onText };
  const ask = (rounds: ToolContext["rounds"]) => {
    call.prompt = { messages, tools: { offers: [TEST_TOOL], rounds } };
    return callWithoutRetry(provider, clock, call);
  };
  try {
    const { text, calls } = await ask([]);
    if (!calls)
      return t("{model} did not call the tool that it was offered, so it may do badly with tools.", {
        model: quote(model),
      });
    await ask([
      { said: text, calls: calls.map((made, index) => ({ ...made, id: made.id || `call${index}`, result: "12:00" })) },
    ]);
    return undefined;
  } catch (fault) {
    if (fault instanceof ModelFault)
      return t("A call to {model} with a tool failed. {cause}", { model: quote(model), cause: fault.message });
    throw fault;
  }
}

/** Transient faults are not retried. Only a rejected dialect is, and `call` is updated with the one that works. */
async function callWithoutRetry(provider: Provider, clock: Clock, call: Call): Promise<Reply> {
  try {
    return await streamReply(provider, clock, call);
  } catch (fault) {
    const change = fault instanceof ModelFault && adaptDialect(call, fault);
    if (!change) throw fault;
    call.dialect = { ...call.dialect, ...change };
    return callWithoutRetry(provider, clock, call);
  }
}

function testEmbedder(provider: Provider, model: string, clock: Clock, signal: AbortSignal): Promise<number> {
  return timed(provider, clock, signal, () => embedderAt(provider, model, clock).embed(["OK"], signal));
}

async function timed(provider: Provider, clock: Clock, signal: AbortSignal, call: () => Promise<unknown>) {
  const start = clock.now();
  await call().catch(async (error: unknown) => {
    throw error instanceof ModelFault ? await finalFault(error, provider, signal) : error;
  });
  return clock.now() - start;
}
