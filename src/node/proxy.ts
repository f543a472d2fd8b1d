import { BlockList, isIP } from "node:net";
import type { Dispatcher, ProxyAgent } from "undici";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { rootCause } from "../llm/diagnose";
import { httpFetch } from "./http-fetch";

const LOOPBACK = "localhost,127.0.0.0/8,0.0.0.0,::1";

/**
 * The proxy that the environment sets for a URL, if any. undici's `EnvHttpProxyAgent` is not used: it does not reveal
 * whether a request is proxied, which the guard on `web_fetch` must know, and it would proxy loopback addresses.
 */
export function proxyFor(url: URL, env = process.env): URL | undefined {
  const names = url.protocol === "https:" ? ["https_proxy", "http_proxy"] : ["http_proxy"];
  const name = names.flatMap((lower) => [lower, lower.toUpperCase()]).find((other) => env[other]?.trim());
  const exempt = `${LOOPBACK},${env.no_proxy || env.NO_PROXY || ""}`.toLowerCase().split(/[\s,]+/);
  if (!name || exempt.some((entry) => entry !== "" && matchesNoProxy(entry, url))) return undefined;
  const value = env[name]?.trim() ?? "";
  const address = value.includes("://") ? value : `http://${value}`;
  // The value is not quoted, since it may hold a password.
  if (!URL.canParse(address) || !/^(https?|socks5?):/i.test(address)) {
    throw new Refusal(msg("{name} is not a proxy's address. One looks like http://proxy.example.com:3128.", { name }));
  }
  return new URL(address);
}

/** An entry of `NO_PROXY` is `*`, a range of addresses, or a host with its subdomains and perhaps a port. */
function matchesNoProxy(entry: string, url: URL): boolean {
  const host = url.hostname.replace(/^\[|\]$|\.$/g, "");
  const [, network = "", bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (bits) {
    const family = isIP(network) === 6 ? "ipv6" : "ipv4";
    if (!isIP(network) || Number(bits) > (family === "ipv6" ? 128 : 32)) return false;
    const range = new BlockList();
    range.addSubnet(network, Number(bits), family);
    return range.check(host, family);
  }
  const [, name = entry, port] = (!isIP(entry) && /^(.+):(\d+)$/.exec(entry)) || [];
  const domain = name.replace(/^\*?\.|^\[|\]$/g, "");
  const isPort = !port || port === (url.port || (url.protocol === "https:" ? "443" : "80"));
  return entry === "*" || (isPort && (host === domain || host.endsWith(`.${domain}`)));
}

/** Plain HTTP is forwarded and not tunnelled, since many proxies open tunnels only to port 443. */
export function proxyOptions(proxy: URL): ProxyAgent.Options {
  return { uri: proxy.href, proxyTunnel: false };
}

/** The proxy variables to pass to a child process. Any that contains a password is left out. */
export function proxyVariables(): Record<string, string> {
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      /^(https?|no)_proxy$/i.test(name) && value && !value.includes("@") ? [[name, value]] : [],
    ),
  );
}

let routing: Dispatcher | undefined;

function usesProxy(): boolean {
  const { http_proxy, HTTP_PROXY, https_proxy, HTTPS_PROXY } = process.env;
  return Boolean(http_proxy || HTTP_PROXY || https_proxy || HTTPS_PROXY);
}

/** Like `proxiedFetch`, but cheaper for a call that needs no proxy. */
export async function modelFetch(url: string, init: RequestInit): Promise<Response> {
  return usesProxy() ? proxiedFetch(url, init) : httpFetch(url, init);
}

/** `fetch` for whatever may leave this computer. It honours `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. */
export async function proxiedFetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
  if (!usesProxy()) return fetch(url, init);
  const proxy = proxyFor(new URL(url));
  const undici = await import("undici");
  // Choose the proxy for each origin, since a redirect may lead from an exempt host to one that is not.
  routing ??= new undici.Agent({
    factory(origin, options) {
      const via = proxyFor(new URL(origin));
      return via ? new undici.ProxyAgent(proxyOptions(via)) : new undici.Pool(origin, options);
    },
  });
  const send = undici.fetch as unknown as (url: string | URL, init: object) => Promise<Response>;
  return send(url, { ...init, dispatcher: routing }).catch((error: unknown) => {
    if (!proxy || init.signal?.aborted) throw error;
    throw new TypeError(msg("{cause}, through the proxy at {host}", { cause: rootCause(error), host: proxy.host }));
  });
}
