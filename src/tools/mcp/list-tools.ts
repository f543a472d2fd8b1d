import type { Client, RequestOptions } from "@modelcontextprotocol/client";
import { z } from "zod";
import { joinMessages, msg } from "../../base/messages";
import { excerpt } from "../../base/text";
import { type ListedTool, READ_ONLY_CLAIM } from "./server";

const LIMITS = { pages: 100, tools: 500, description: 2000, schema: 50_000 };

// The SDK's own `listTools` returns nothing at all if one tool is malformed or the pages never end.
const pageSchema = z.looseObject({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });
const toolSchema = z.object({
  name: z.string().regex(/^(?!\s)\P{C}{1,128}(?<!\s)$/u),
  description: z.string().nullish(),
  inputSchema: z
    .record(z.string(), z.unknown())
    .refine((schema) => JSON.stringify(schema).length <= LIMITS.schema)
    .nullish(),
  annotations: z.record(z.string(), z.unknown()).catch({}),
});

export interface Listing {
  tools: ListedTool[];
  warning?: string;
}

export async function listTools(client: Client, options: RequestOptions): Promise<Listing> {
  if (!client.getServerCapabilities()?.tools) return { tools: [] };
  const tools = new Map<string, ListedTool>();
  const cursors = new Set<string>();
  let cursor: string | undefined;
  let unusable = 0;
  do {
    if (cursor) cursors.add(cursor);
    const page = await client.request({ method: "tools/list", params: { cursor } }, pageSchema, options);
    for (const given of page.tools) {
      const { data } = toolSchema.safeParse(given);
      if (data) tools.set(data.name, asListed(data));
      else unusable++;
    }
    cursor = page.nextCursor ?? undefined;
  } while (cursor && !cursors.has(cursor) && cursors.size + 1 < LIMITS.pages && tools.size <= LIMITS.tools);

  const listed = [...tools.values()].slice(0, LIMITS.tools);
  const warnings = [
    (cursor || listed.length < tools.size) &&
      msg("Its list of tools goes on. Planvas took the first {count}.", { count: listed.length }),
    unusable > 0 &&
      msg(
        "Planvas left out {count, plural, one {# tool} other {# tools}} with a name or arguments that it cannot use.",
        { count: unusable },
      ),
  ];
  return { tools: listed, warning: joinMessages(warnings) || undefined };
}

function asListed({ name, description, inputSchema, annotations }: z.infer<typeof toolSchema>): ListedTool {
  const { readOnlyHint, destructiveHint, openWorldHint } = annotations;
  const claims = [
    readOnlyHint === true && READ_ONLY_CLAIM,
    readOnlyHint !== true && destructiveHint === true && msg("may overwrite or delete things"),
    readOnlyHint !== true && destructiveHint === false && msg("only adds things"),
    openWorldHint === true && msg("reaches outside services"),
  ];
  return {
    name,
    description: excerpt(description ?? "", LIMITS.description),
    // Some providers refuse a function whose schema has no properties.
    parameters: { properties: {}, ...inputSchema, type: "object" },
    claims: claims.filter((claim) => claim !== false),
  };
}
