import { version } from "../../../package.json";
import { sleep } from "../../base/clock";
import { english } from "../../base/format-message";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { excerpt } from "../../base/text";
import type { ToolResult } from "../../engine/executors/model/tool-use/tool";
import { durationMessage } from "../../llm/duration-message";
import { type Fetch, withoutKey } from "../../llm/provider";
import { retryAfter } from "../../llm/retry-after";
import { limitBytes } from "../limit-bytes";
import { brave } from "./brave";
import { SearchPacer } from "./search-pacer";
import {
  type Hit,
  MAX_HITS,
  type Query,
  type SearchAccount,
  type SearchService,
  TransientFault,
} from "./search-service";
import { searxng } from "./searxng";
import { SERVICE_TITLES, type ServiceName } from "./settings";
import { tavily } from "./tavily";
import { wikipedia } from "./wikipedia";

const SERVICES: Record<ServiceName, SearchService> = { wikipedia, tavily, brave, searxng };

/** Tavily and Brave refuse more than 400 characters, and Wikipedia more than 300. */
const MAX_QUERY_LENGTH = 300;
const MAX_BYTES = 4_000_000;
const MAX_TITLE_LENGTH = 200;
const MAX_EXCERPT_LENGTH = 900;

const USER_AGENT = `Planvas/${version} (visual plan editor)`;
const MAX_ATTEMPTS = 4;
const FIRST_BACKOFF_MS = 400;
/** How long all searches wait after a rate limit with no Retry-After. */
const RATE_LIMITED_MS = 2000;
/** The last attempt must start early enough to finish within a tool call's two-minute timeout. */
const DEADLINE_MS = 100_000;

/** Every subtask and every plan in this process shares an account's rate limit. */
const pacers = new Map<string, SearchPacer>();

export interface Searcher {
  service: ServiceName;
  account: SearchAccount;
  fetch: Fetch;
  /** The request comes from a browser, so CORS may block a service that is up. */
  fromPage?: boolean;
  /** Defaults to the process-wide pacer for the account. */
  pacer?: SearchPacer;
}

/** Runs one `web_search` call. An error becomes a failed result that says what to do. */
export async function search(
  searcher: Searcher,
  input: Record<string, unknown>,
  signal: AbortSignal,
): Promise<ToolResult> {
  try {
    return resultOf(await searchWithRetries(searcher, queryIn(input), signal), searcher.service);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Refusal) return { text: error.message, failed: true };
    throw error;
  }
}

function queryIn({ query, language }: Record<string, unknown>): Query {
  const text = typeof query === "string" ? query.trim() : "";
  if (!text) throw new Refusal(english('Give the words to search for, as in {"query": "tallest bridge"}.'));
  if (text.length > MAX_QUERY_LENGTH)
    throw new Refusal(english("Shorten the query to {limit} characters or fewer.", { limit: MAX_QUERY_LENGTH }));
  return { text, language: typeof language === "string" ? language : undefined };
}

async function searchWithRetries(searcher: Searcher, query: Query, signal: AbortSignal): Promise<Hit[]> {
  const { service, pacer = pacerFor(searcher) } = searcher;
  let cause = msg("{title} has had too many searches.", { title: SERVICE_TITLES[service] });
  const deadline = pacer.clock.now() + DEADLINE_MS;
  for (let tries = 1; await pacer.acquire(SERVICES[service].intervalMs, deadline, signal); tries++) {
    try {
      return await searchOnce(searcher, query, pacer, signal);
    } catch (fault) {
      if (!(fault instanceof TransientFault)) throw fault;
      if (tries === MAX_ATTEMPTS)
        throw new Refusal(
          msg("{message} It was tried {tries} times.", { message: fault.message, tries: MAX_ATTEMPTS }),
        );
      cause = fault.message;
      await sleep(pacer.clock, FIRST_BACKOFF_MS * 2 ** (tries - 1), signal);
    }
  }
  throw new Refusal(
    pacer.pausedMs > 0
      ? msg("{cause} It asks to wait {wait}.", { cause, wait: durationMessage(pacer.pausedMs) })
      : cause,
  );
}

function pacerFor({ service, account }: Searcher): SearchPacer {
  const key = JSON.stringify([service, account.url, account.key]);
  const pacer = pacers.get(key) ?? new SearchPacer();
  pacers.set(key, pacer);
  return pacer;
}

async function searchOnce(searcher: Searcher, query: Query, pacer: SearchPacer, signal: AbortSignal): Promise<Hit[]> {
  const { service: name, account, fetch, fromPage } = searcher;
  const service = SERVICES[name];
  const title = SERVICE_TITLES[name];
  const request = service.request(query, account);
  const { url, headers, body } = request;
  const agentHeader = fromPage ? service.pageAgentHeader : "user-agent";
  const { response, text } = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: {
      accept: "application/json",
      ...(body && { "content-type": "application/json" }),
      ...(agentHeader && { [agentHeader]: USER_AGENT }),
      ...headers,
    },
    body: body && JSON.stringify(body),
    // Following a redirect would send Brave's key header to the new host.
    redirect: account.key ? "manual" : "follow",
    signal,
  })
    .then((response) => withoutKey(response, account.key))
    .then(async (response) => ({ response, text: await textOf(response) }))
    .catch((cause: unknown) => Promise.reject(new TransientFault(unreachable(searcher, new URL(url).host), { cause })));

  if (response.type === "opaqueredirect" || (response.status >= 300 && response.status < 400)) {
    throw new Refusal(
      msg("{host} redirected the search, and it was not followed. Check the address and any proxy.", {
        host: new URL(url).host,
      }),
    );
  }
  if (!response.ok) {
    const { status } = response;
    const message = service.explain?.(status, account, text) ?? explain(title, status);
    if (status !== 408 && status !== 429 && status < 500) throw new Refusal(message);
    pacer.pauseFor(retryAfter(response.headers, pacer.clock) ?? (status === 429 ? RATE_LIMITED_MS : 0));
    throw new TransientFault(message);
  }
  try {
    return service.hits(JSON.parse(text), request);
  } catch (cause) {
    if (cause instanceof Refusal) throw cause;
    const { host } = new URL(url);
    throw new Refusal(
      msg("What {host} sent is not {title}'s search results. Check the address and any proxy.", { host, title }),
      {
        cause,
      },
    );
  }
}

/** A body that is too large or incomplete is treated as empty, and so as malformed. */
function textOf({ body }: Response): Promise<string> {
  return new Response(body?.pipeThrough(limitBytes(MAX_BYTES))).text().catch(() => "");
}

// The response body is left out, since a service may quote the key in it.
function explain(title: string, status: number): string {
  if (status === 429)
    return msg("{title} has had too many searches (429). Wait a little, and search less often.", { title });
  if (status >= 500) return msg("{title} is out of order ({status}). Try again later.", { title, status });
  return msg("{title} refused the search ({status}). Try other words, or another service in Tools.", { title, status });
}

function unreachable({ service, fromPage }: Searcher, host: string): string {
  const fault = msg("{title} did not answer at {host}.", { title: SERVICE_TITLES[service], host });
  if (!fromPage || service === "wikipedia") return msg("{fault} Check the connection.", { fault });
  return service === "searxng"
    ? msg(
        "{fault} If it is up, it does not let web pages call it (CORS): add Access-Control-Allow-Origin to its server.default_http_headers, or start Planvas with the planvas command, which searches for the page.",
        { fault },
      )
    : msg(
        "{fault} If it is up, it does not let web pages call it (CORS): start Planvas with the planvas command, which searches for the page.",
        { fault },
      );
}

function resultOf(found: Hit[], service: ServiceName): ToolResult {
  const hits = found
    .filter(({ url }) => /^https?:\/\/\S+$/i.test(url) && URL.canParse(url))
    .slice(0, MAX_HITS)
    .map((hit) => ({
      title: excerpt(hit.title, MAX_TITLE_LENGTH) || new URL(hit.url).host,
      url: hit.url,
      excerpt: excerpt(hit.excerpt, MAX_EXCERPT_LENGTH),
    }));
  if (hits.length === 0)
    return { text: msg("{title} found nothing. Try fewer or other words.", { title: SERVICE_TITLES[service] }) };
  return {
    text: hits.map(({ title, url, excerpt }) => `${title}\n${url}\n${excerpt}`.trimEnd()).join("\n\n"),
    sources: hits.map(({ title, url }) => ({ title, url })),
  };
}
