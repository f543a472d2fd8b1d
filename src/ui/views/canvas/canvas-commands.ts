import { Map as MapIcon } from "lucide-react";
import { t } from "../../../base/i18n";
import { type Command, hasSubtasks } from "../../editor/command";
import { showsOutline } from "../../editor/stage-layout";
import { useMinimapPreference } from "./minimap-preference";

export const CANVAS_COMMANDS = {
  minimap: {
    label: t("Always show the minimap"),
    icon: MapIcon,
    section: "View",
    aliases: t("map overview hide"),
    // A phone has no room for it.
    applies: (editor) => hasSubtasks(editor) && !showsOutline() && matchMedia("(width >= 48rem)").matches,
    isOn: () => useMinimapPreference.getState().always,
    run: () => useMinimapPreference.setState(({ always }) => ({ always: !always })),
  },
} satisfies Record<string, Command>;
