import { z } from "zod";
import { addedServerSchema } from "./added-server";

/** The MCP settings that a browser stores: the servers added in the editor, and by server id the tools that never ask. */
export const mcpSettingsSchema = z.object({
  added: z.array(addedServerSchema),
  allowed: z.array(z.object({ server: z.string(), tool: z.string() })),
});
export type McpSettings = z.infer<typeof mcpSettingsSchema>;

export const mcpChangeSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("allow"), server: z.string(), tool: z.string(), allowed: z.boolean() }),
  z.object({ type: z.literal("add"), server: addedServerSchema }),
  z.object({ type: z.literal("remove"), url: z.string() }),
]);
export type McpChange = z.infer<typeof mcpChangeSchema>;

export function withChange({ added, allowed }: McpSettings, change: McpChange): McpSettings {
  switch (change.type) {
    case "allow": {
      const { server, tool } = change;
      const others = allowed.filter((other) => other.server !== server || other.tool !== tool);
      return { added, allowed: change.allowed ? [...others, { server, tool }] : others };
    }
    case "add":
      return { added: [...added.filter(({ url }) => url !== change.server.url), change.server], allowed };
    case "remove":
      return {
        added: added.filter(({ url }) => url !== change.url),
        allowed: allowed.filter(({ server }) => server !== change.url),
      };
  }
}
