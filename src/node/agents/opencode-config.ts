import { z } from "zod";
import { msg } from "../../base/messages";
import { prefixRefusal } from "../../base/refusal";
import { readJsonText } from "../../formats/json-text";

// OpenCode's own modes run anything unasked, and a project's settings can override global ones. So Planvas adds two modes,
// whose rules come last and win. The user's rules for reading still apply.

export const OPENCODE_MODES = { asking: ["planvas"], readOnly: ["planvas-read-only"] };

const ASKING = {
  // The tools of MCP servers, and paths outside the worktree.
  "*_*": "ask",
  plan_enter: "deny",
  plan_exit: "deny",
  edit: "ask",
  bash: "ask",
  webfetch: "ask",
  websearch: "ask",
  codesearch: "ask",
  // OpenCode does not pass on a subagent's requests, so a subagent would act unasked or wait for ever.
  task: "deny",
};
// A refusal would end the turn, whereas a denied tool is not offered to the model at all.
const READING = Object.fromEntries(Object.keys(ASKING).map((tool) => [tool, "deny"]));

const configSchema = z.looseObject({ agent: z.looseObject({}).optional() }).catch({});

export function openCodeVariables(
  { OPENCODE_CONFIG_CONTENT: given }: NodeJS.ProcessEnv,
  readOnly = false,
): Record<string, string> {
  try {
    const config = configSchema.parse(given ? readJsonText(given) : {});
    const agent = {
      ...config.agent,
      planvas: { mode: "primary", permission: ASKING },
      "planvas-read-only": { mode: "primary", permission: READING },
    };
    return {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, agent }),
      // A repository's settings can start plugins and servers.
      ...(readOnly && { OPENCODE_DISABLE_PROJECT_CONFIG: "1" }),
    };
  } catch (cause) {
    throw prefixRefusal(msg("Cannot read OPENCODE_CONFIG_CONTENT."), cause);
  }
}
