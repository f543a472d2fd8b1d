import { Clapperboard } from "lucide-react";
import { t } from "../../../base/i18n";
import { isRunning } from "../../../engine/journal/state";
import { afterReuse } from "../../../engine/status/run-preview";
import { mayRehearse } from "../../../insights/rehearsal";
import type { Command } from "../../editor/command";
import type { Editor } from "../../editor/editor";
import { queryClient } from "../../kit/query-client";
import { forecastQuery } from "../estimate/use-estimate";
import { playerOf } from "./use-player-state";

function canRehearse({ live, plan }: Editor): boolean {
  return !isRunning(live.state) && mayRehearse(plan);
}

export const REHEARSAL_COMMANDS = {
  rehearse: {
    label: t("Rehearse"),
    icon: Clapperboard,
    section: "Run",
    applies: canRehearse,
    async run(editor) {
      if (!canRehearse(editor)) return;
      editor.showPanel("default");
      await playerOf(editor).play(afterReuse(editor.live.state), queryClient.fetchQuery(forecastQuery));
    },
  },
} satisfies Record<string, Command>;
