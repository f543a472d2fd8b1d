import { APIConnectionError, APIError } from "openai/core/error";
import { type Clock, systemClock } from "../base/clock";
import { addMessages, joinMessages, msg } from "../base/messages";
import { excerpt, messageOf, quote } from "../base/text";
import { isRecord } from "../plan/schema";
import { ENGINE_FAULT, ENGINE_URL } from "./built-in";
import { errorDetails } from "./error-body";
import { ModelFault } from "./fault";
import { type Prompt, promptTokens } from "./prompt";
import type { Provider } from "./provider";
import { retryAfter } from "./retry-after";

const TOO_LONG =
  /context(?! deadline).{0,24}(length|size|window|limit|long|exceed)|exceed.{0,40}(context|token)|(prompt|input|request|message)s? .{0,12}too (long|large)|too many tokens|input length/i;
const CONTEXT_SIZES = [
  /(?:context (?:length|size|window)(?: is| of)?(?: only)?[ (:]+|tokens > )(\d{3,})(?! char)/i,
  /(?:tokens allowed|configured limit of|input length should be \[1,) \(?(\d{3,})/i,
  /(\d{3,}) maximum context length/i,
];
const BAD_KEY = /(invalid|incorrect|valid) .{0,4}api.?key|api.?key.{0,12}(not valid|invalid|expired)/i;
const NO_CREDIT = /insufficient.{0,2}(quota|balance|credit|funds)|credit balance|arrearage/i;
const UNKNOWN_MODEL =
  /model_not_found|model.{0,100}(not found|not exist|n't exist)|(unknown|invalid|no such|not a valid) model|not_found_error.*model/i;
const NO_TOOLS =
  /(not|n't|no endpoints? .{0,20}) ?support.{0,30}(tool|function.call)|(tool|function.call).{0,40}(not (supported|enabled|allowed|permitted)|unsupported|requires? --)|(unsupported|unknown|unrecognized|unexpected).{0,40}\btools\b/i;
/** OpenAI and Groq always reject a request that exceeds the tokens-per-minute limit, so waiting does not help. */
const OVER_ALLOWANCE = /request too large.*?limit:? (\d+)/is;
/** An error inside a stream has no HTTP status, but its code may be a status or one of these names. */
const STATUS_OF_CODE = new Map([
  ["rate_limit_exceeded", 429],
  ["invalid_prompt", 400],
]);

/** Turns whatever a request or its reply threw into a `ModelFault`. */
export function diagnose(error: unknown, provider: Provider, clock: Clock, request: RequestContext = {}): ModelFault {
  const { baseUrl } = provider;
  const cause = error instanceof APIConnectionError ? error.cause : error;
  if (cause instanceof ModelFault) return cause;
  if (error instanceof APIConnectionError) {
    return new ModelFault(
      "no-connection",
      msg("The connection to {baseUrl} failed ({cause}).", { baseUrl, cause: rootCause(error) }),
    );
  }
  if (!(error instanceof APIError)) {
    return new ModelFault("dropped", msg("The connection dropped in the middle of the reply."));
  }
  if (error.code === ENGINE_FAULT && baseUrl === ENGINE_URL) {
    // The engine runs in the local server, which sends the message's code with it.
    if (isRecord(error.error) && Array.isArray(error.error.messages)) addMessages(error.error.messages);
    return new ModelFault("engine", error.message);
  }
  const rejection = readError(error, clock);
  return accountFault(rejection, provider) ?? sizeFault(rejection, request) ?? otherFault(rejection, provider, request);
}

interface RequestContext {
  model?: string;
  prompt?: Prompt;
}

type ProviderError = ReturnType<typeof readError>;

function readError(error: APIError, clock: Clock) {
  const details = errorDetails(error.error);
  const status = error.status ?? STATUS_OF_CODE.get(`${error.code}`) ?? (Number(error.code) || undefined);
  const own = error.message.replace(/^\d{3} (status code \(no body\))?/, "");
  const words = [own, details.cause].filter((part) => part !== "" && !/^\s*</.test(part)).join(": ");
  return {
    ...details,
    status,
    providerText: `${error.code} ${error.type} ${error.param} ${own} ${details.cause}`,
    /** A summary to show the user. */
    summary: summaryOf(status, excerpt(words, 240).replace(/\.$/, "")),
    retryAfterMs: retryAfter(error.headers, clock) ?? details.retryAfterMs,
  };
}

function summaryOf(status: number | undefined, words: string): string {
  if (status) return `HTTP ${status}${words && `: ${words}`}`;
  return words ? msg("an error: {words}", { words }) : msg("an error");
}

/** Key, credit and quota errors, and the other errors that use the same HTTP statuses. */
function accountFault(rejection: ProviderError, { advice, preset }: Provider): ModelFault | undefined {
  const { status, providerText, summary, moderatedFor, limitSource, retryAfterMs, quotas } = rejection;
  if (moderatedFor && status === 403) {
    return new ModelFault(
      "rejected",
      msg("The provider's moderation refused this prompt ({summary}). Reword it.", { summary }),
    );
  }
  // This credit is only reserved for calls in flight, and is released when they end.
  if (limitSource === "openrouter_in_flight_budget") {
    return new ModelFault("rate-limit", msg("The provider is limiting the rate of calls ({summary}).", { summary }), {
      retryAfterMs,
    });
  }
  if (status === 401 || (status === 403 && !limitSource) || BAD_KEY.test(providerText)) {
    return new ModelFault(
      "key",
      msg("The provider refused the API key ({summary}). {advice}", { summary, advice: advice.key }),
      { providerText },
    );
  }
  // DashScope uses OpenAI's code for an empty account to mean a per-minute limit.
  if (
    status === 402 ||
    status === 403 ||
    (NO_CREDIT.test(providerText) && !(status === 429 && preset?.id === "dashscope"))
  ) {
    return new ModelFault(
      "credit",
      msg("The account is out of credit ({summary}). Top it up or use another provider.", { summary }),
    );
  }
  // Gemini suggests a wait of under a minute even when the daily quota is spent.
  if (
    status === 429 &&
    (/\blimit: 0\b/.test(providerText) || quotas.some(({ quotaId }) => quotaId?.includes("PerDay")))
  ) {
    const message = msg(
      "The account has no quota left for this model today ({summary}). Raise it, or use another model.",
      { summary },
    );
    return new ModelFault("quota", message);
  }
  return undefined;
}

function sizeFault(rejection: ProviderError, { model = "", prompt }: RequestContext): ModelFault | undefined {
  const { status, providerText, summary, quotas } = rejection;
  const perMinute = quotas.find(({ quotaId }) => /Tokens.*PerMinute/.test(quotaId ?? ""))?.quotaValue;
  const allowance =
    perMinute && prompt && promptTokens(prompt) > perMinute ? perMinute : OVER_ALLOWANCE.exec(providerText)?.[1];
  if (status === 429 ? !allowance : status !== 413 && !TOO_LONG.test(providerText)) return undefined;
  const size =
    allowance ?? rejection.contextTokens ?? CONTEXT_SIZES.map((form) => form.exec(providerText)?.[1]).find(Boolean);
  const message = msg("The prompt is too long for {model} ({summary}). Shorten it or use a larger model.", {
    model: quote(model),
    summary,
  });
  return new ModelFault("too-long", message, { contextTokens: Number(size) || undefined });
}

function otherFault(rejection: ProviderError, provider: Provider, { model, prompt }: RequestContext): ModelFault {
  const { status, providerText, summary, retryAfterMs } = rejection;
  // Checked before the 5xx case, since llama.cpp reports this with a 500.
  if (model && prompt?.tools && status !== 429 && NO_TOOLS.test(providerText)) {
    const message = msg(
      "{model} cannot call tools here ({summary}). Choose a model that can, or run the subtask without tools.",
      { model: quote(model), summary },
    );
    return new ModelFault("rejected", message, { status, providerText });
  }
  if (status === undefined || status >= 500 || [408, 409, 429].includes(status)) {
    return status === 429
      ? new ModelFault("rate-limit", msg("The provider is limiting the rate of calls ({summary}).", { summary }), {
          retryAfterMs,
        })
      : new ModelFault("busy", msg("The provider had a problem ({summary}).", { summary }), { retryAfterMs });
  }
  if (model && UNKNOWN_MODEL.test(providerText)) {
    const message = msg("The provider has no model {model} ({summary}). {advice}", {
      model: quote(model),
      summary,
      advice: provider.advice.model,
    });
    return new ModelFault("unknown-model", message);
  }
  // OpenAI also answers 404 when it does not recognise an item from an earlier tool round.
  if ((status === 404 || status === 405) && !/item with id/i.test(providerText))
    return wrongUrl(provider, summary, status);
  const message = joinMessages([
    msg("The provider rejected the request ({summary}).", { summary }),
    prompt?.tools && msg("The request offered tools, which this model may not take."),
  ]);
  return new ModelFault("rejected", message, { status, providerText });
}

export function wrongUrl({ baseUrl, advice }: Provider, summary: string, status?: number): ModelFault {
  const message = joinMessages([
    msg("No model API answers at {baseUrl} ({summary}).", { baseUrl, summary }),
    advice.url,
    !/\/v\d/.test(baseUrl) && msg("Most base URLs end in /v1."),
  ]);
  return new ModelFault("wrong-url", message, { status });
}

/** The fault to report once no more retries will follow. */
export async function finalFault(fault: ModelFault, provider: Provider, signal: AbortSignal): Promise<ModelFault> {
  if (fault.kind === "relay-gone") return new ModelFault("unreachable", fault.message);
  return fault.kind === "no-connection" ? explainNoConnection(fault, provider, signal) : fault;
}

/**
 * A failed connection looks the same for a one-off network error, a server that is down, and a response that CORS
 * blocked. A small probe request tells them apart.
 */
async function explainNoConnection(
  fault: ModelFault,
  { baseUrl, fetch, preset, advice }: Provider,
  signal: AbortSignal,
): Promise<ModelFault> {
  const answers = (mode: RequestMode) => {
    // Not `AbortSignal.timeout`: inside `AbortSignal.any`, Node 20 may collect it before it fires.
    const enough = new AbortController();
    const cancel = systemClock.after(5000, () => enough.abort());
    return fetch(`${baseUrl}/models`, {
      mode,
      headers: { "content-type": "application/json", ...preset?.headers },
      signal: AbortSignal.any([signal, enough.signal]),
    })
      .then(
        (response) => response.body?.cancel().then(() => true) ?? true,
        () => false,
      )
      .finally(cancel);
  };
  if (await answers("cors")) return fault;
  if (await answers("no-cors")) {
    const message = joinMessages([
      msg("{baseUrl} is up, but the browser blocks this page's origin from calling it (CORS).", { baseUrl }),
      preset?.allowOrigin ?? msg("Check the API key, since some providers hide that error. Allow this origin there."),
      msg("Or open Planvas with the planvas command, which makes the calls for the page."),
    ]);
    return new ModelFault("blocked-origin", message);
  }
  return new ModelFault(
    "unreachable",
    msg("{cause} Is the server running, and are you online? {advice}", { cause: fault.message, advice: advice.url }),
  );
}

export function rootCause(error: unknown): string {
  if (error instanceof Error && error.cause) return rootCause(error.cause);
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return messageOf(error);
}
