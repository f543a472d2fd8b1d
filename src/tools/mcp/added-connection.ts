import type { AddedServer } from "./added-server";
import { McpConnection } from "./connection";
import { httpTransportLink } from "./http-transport";

type LinkArguments = Parameters<typeof httpTransportLink>;

/** Its id is its URL, in the page and in the command alike, so that what the user has allowed holds in both. */
export function addedServerConnection(
  { name, url, token }: AddedServer,
  fetch: LinkArguments[1],
  { whyUnreachable, onChange }: { whyUnreachable?: LinkArguments[2]; onChange?(): void } = {},
): McpConnection {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const open = () => httpTransportLink({ url, headers }, fetch, whyUnreachable);
  const keys = token ? [token] : [];
  return new McpConnection({ id: url, name, open, secrets: keys, keys, onChange });
}
