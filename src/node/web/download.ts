import type { LookupAddress } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { Agent, type Dispatcher, fetch, ProxyAgent, type Response } from "undici";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { messageOf, quote } from "../../base/text";
import { proxyOptions } from "../proxy";

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const HEADERS = {
  accept: "text/html, application/xhtml+xml, text/*;q=0.9, application/json;q=0.9, application/pdf;q=0.9, */*;q=0.1",
  "user-agent": "Mozilla/5.0 (compatible; Planvas)",
};

/** How hosts are resolved, and which addresses a download may connect to. */
export interface Network {
  resolve(host: string): Promise<LookupAddress[]>;
  mayReach(address: string): boolean;
  proxyFor?(url: URL): URL | undefined;
  /** The proxy resolves host names itself. Their addresses are then unknown, so `mayReach` must allow all. */
  proxyResolves?: boolean;
}

export interface Download {
  /** Where the redirects ended. */
  url: string;
  contentType: string;
  bytes: Uint8Array;
  /** The body was longer than `maxBytes`, and is truncated. */
  cut: boolean;
}

export async function download(
  address: string,
  network: Network,
  maxBytes: number,
  signal: AbortSignal,
): Promise<Download> {
  const dispatchers: Dispatcher[] = [];
  let url = checkedUrl(address, network);
  try {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const dispatcher = await dispatcherFor(url, network);
      dispatchers.push(dispatcher);
      const response = await fetch(url, { dispatcher, headers: HEADERS, redirect: "manual", signal });
      const location = REDIRECTS.includes(response.status) && response.headers.get("location");
      if (!location) {
        if (!response.ok)
          throw new Refusal(
            msg("{host} answered {status}. {advice}", {
              host: url.host,
              status: response.status,
              advice: adviceOn(response.status),
            }),
          );
        const contentType = response.headers.get("content-type") ?? "";
        return { url: url.href, contentType, ...(await bodyOf(response, maxBytes)) };
      }
      await response.body?.cancel();
      url = checkedUrl(location, network, url);
    }
    throw new Refusal(msg("It redirects more than {limit} times. Try another page.", { limit: MAX_REDIRECTS }));
  } catch (error) {
    signal.throwIfAborted();
    // `fetch` wraps every network error in a TypeError, including a refusal from the DNS lookup.
    const cause = error instanceof TypeError && error.cause ? error.cause : error;
    throw cause instanceof Refusal ? cause : new Refusal(describeFailure(url.host, cause), { cause });
  } finally {
    await Promise.all(dispatchers.map((dispatcher) => dispatcher.destroy()));
  }
}

function checkedUrl(text: string, { mayReach }: Network, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Refusal(
      msg("Only addresses that start with http:// or https:// can be read, not {address}.", { address: quote(text) }),
    );
  }
  if (url.username || url.password) throw new Refusal(msg("An address with a user name or password is not read."));
  // An IP address is never looked up. `URL` has already turned 0x7f.1 and its like into the usual spelling.
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (isIP(host) && !mayReach(host))
    throw privateAddressRefusal(msg("{host} is a private address, which is not read.", { host }));
  return url;
}

async function dispatcherFor(url: URL, network: Network): Promise<Dispatcher> {
  const proxy = network.proxyFor?.(url);
  if (!proxy) return new Agent({ connect: { lookup: checkedLookup(network) } });
  if (network.proxyResolves || isIP(url.hostname.replace(/^\[|\]$/g, ""))) return new ProxyAgent(proxyOptions(proxy));
  // Give the proxy the address that was checked: it could resolve the name to a different, private one. That needs a
  // tunnel, since a forwarding proxy would replace the `Host` header with the address.
  const found = await checkedAddresses(url.hostname, network).catch((cause: unknown) => {
    if (cause instanceof Refusal) throw cause;
    const message = msg(
      "{host} was not found from this computer, so the proxy cannot be kept from a private address. Check the address. Only the user can allow private ones, in Tools or with PLANVAS_FETCH=private.",
      { host: url.hostname },
    );
    throw new Refusal(message, { cause });
  });
  const { address, family } = found.find((other) => other.family === 4) ?? found[0];
  const origin = Object.assign(new URL(url.origin), { hostname: family === 6 ? `[${address}]` : address }).origin;
  return new ProxyAgent({ uri: proxy.href, requestTls: { servername: url.hostname } }).compose(
    (dispatch) => (options, handler) =>
      dispatch({ ...options, origin, headers: { ...options.headers, host: url.host } }, handler),
  );
}

async function checkedAddresses(
  host: string,
  { resolve, mayReach }: Network,
): Promise<[LookupAddress, ...LookupAddress[]]> {
  const [first, ...rest] = await resolve(host);
  if (!first || ![first, ...rest].every(({ address }) => mayReach(address)))
    throw privateAddressRefusal(msg("{host} leads to a private address, which is not read.", { host }));
  return [first, ...rest];
}

/** Checks addresses in the socket's own DNS lookup, so that a second lookup cannot return different ones. */
function checkedLookup(network: Network): LookupFunction {
  return (host, { all }, answer) => {
    checkedAddresses(host, network).then(
      (found) => (all ? answer(null, found) : answer(null, found[0].address, found[0].family)),
      (error: NodeJS.ErrnoException) => answer(error, []),
    );
  };
}

function privateAddressRefusal(cause: string): Refusal {
  return new Refusal(msg("{cause} Only the user can allow that, in Tools or with PLANVAS_FETCH=private.", { cause }));
}

/** The body comes decompressed, so a small download that unpacks to gigabytes is cut like any other. */
async function bodyOf({ body }: Response, maxBytes: number): Promise<Pick<Download, "bytes" | "cut">> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, maxBytes)), cut: size > maxBytes };
}

function adviceOn(status: number): string {
  if (status === 404 || status === 410) return msg("There is no such page. Use an address that a search gave.");
  if (status === 429 || status >= 500) return msg("It cannot answer now. Try another source.");
  return msg("It does not let this page be read. Try another source.");
}

function describeFailure(host: string, cause: unknown): string {
  const { code } = cause as NodeJS.ErrnoException;
  if (code === "ENOTFOUND" || code === "EAI_AGAIN")
    return msg("{host} was not found. Check the address and the connection.", { host });
  return msg("{host} could not be read ({cause}). Try another source.", { host, cause: messageOf(cause) || `${code}` });
}
