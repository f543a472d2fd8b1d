import type { Command } from "../../editor/command";
import { COMMANDS } from "./commands";

const menuOf = (...groups: (keyof typeof COMMANDS)[][]): Command[][] =>
  groups.map((ids) => ids.map((id) => COMMANDS[id]));

export const MORE_MENU = menuOf(
  ["redo", "findSubtask", "saveTemplate"],
  ["goToEarlierAnswer", "history", "goToTimeline"],
  ["goToBudget", "notify"],
  ["goToSettings", "keyboardHelp"],
);

export const VIEW_MENU = menuOf(["zoomIn", "zoomOut", "fit"], ["tidy", "fold"], ["minimap", "compactRows"]);
