import { Wrench } from "lucide-react";
import { t } from "../../../base/i18n";
import type { Command } from "../../editor/command";
import { openTools } from "./tools-dialog";

export const TOOL_COMMANDS = {
  tools: {
    label: t("Set up tools"),
    icon: Wrench,
    section: "Run",
    aliases: t("web search wikipedia tavily brave searxng sources mcp servers"),
    run: openTools,
  },
} satisfies Record<string, Command>;
