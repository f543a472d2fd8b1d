import { z } from "zod";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { uniqueNamer } from "../../base/unique-namer";
import { parseHttpUrl } from "../../llm/parse-http-url";

export const addedServerSchema = z.object({ name: z.string(), url: z.string(), token: z.string().optional() });

/** An HTTP MCP server that the user added in the page. */
export type AddedServer = z.infer<typeof addedServerSchema>;

/** Validates the typed address and token. The server is named after its host, since its own name cannot be trusted. */
export function readAddedServer(typedUrl: string, typedToken: string, others: readonly AddedServer[]): AddedServer {
  const text = typedUrl.trim();
  if (/^[{"]|\s/.test(text)) {
    throw new Refusal(
      msg("That is not a web address. A server that is started by a command goes in mcp.json: see below."),
    );
  }
  const url = parseHttpUrl(text);
  if (!url) throw new Refusal(msg("Give the server's web address. One looks like https://example.com/mcp."));
  if (url.username || url.password)
    throw new Refusal(msg("The address cannot hold a password. Give the token on its own."));
  url.hash = "";
  const token = typedToken.trim().replace(/^Bearer\s+/i, "");
  if (/[^ -~]/.test(token)) throw new Refusal(msg("The token has a character that no token has. Copy it again."));

  const makeUnique = uniqueNamer(new Set(others.map(({ name }) => name)));
  const name = others.find((other) => other.url === url.href)?.name ?? makeUnique(url.host);
  return { name, url: url.href, ...(token && { token }) };
}
