import { ChartGantt, FileText, Gauge, Info, LibraryBig, PanelRight, Settings, TextCursor } from "lucide-react";
import { t } from "../../../base/i18n";
import { answerOf } from "../../../engine/status/answer";
import type { Command } from "../../editor/command";
import { clickControl, focusField, focusPanel, openDisclosure } from "../../editor/controls";
import type { Editor, View } from "../../editor/editor";
import { navigate, START_LINK } from "../../editor/route";
import { openBudget } from "../../running/budget/budget-view";
import { openSettings } from "../../settings/models/model-settings";

const openPanel = (panel: View["panel"]) => (editor: Editor) => {
  editor.showPanel(panel);
  return focusPanel();
};

/** Commands that open or focus other parts of the screen. */
export const NAVIGATION_COMMANDS = {
  renamePlan: {
    label: t("Rename the plan"),
    icon: TextCursor,
    section: "Edit",
    aliases: t("title"),
    run: () => focusField('[data-control="title"]'),
  },
  goToPanel: {
    label: t("Side panel"),
    icon: PanelRight,
    section: "Go to",
    keys: ["."],
    aliases: t("inspector proposal"),
    run({ view }) {
      // A narrow screen has no panel until one is asked for.
      if (!document.querySelector("aside")?.checkVisibility()) view.setState({ panel: "inspector" });
      return focusPanel();
    },
  },
  goToAnswer: {
    label: t("Answer"),
    icon: FileText,
    section: "Go to",
    aliases: t("show result"),
    whenWatched: false,
    applies: ({ plan }) => answerOf(plan) !== undefined,
    run: openPanel("answer"),
  },
  goToPlan: {
    label: t("About this plan"),
    icon: Info,
    section: "Go to",
    aliases: t("goal inputs checks assumptions documents strategy"),
    run(editor) {
      editor.showPanel("inspector");
      return openDisclosure('[data-control="plan-details"]');
    },
  },
  goToTimeline: {
    label: t("Timeline"),
    icon: ChartGantt,
    section: "Go to",
    aliases: t("show hide trace replay"),
    applies: ({ live }) => live.state.run !== undefined,
    run: () => clickControl("[data-footer] button[aria-expanded]"),
  },
  goToBudget: {
    label: t("Budget"),
    icon: Gauge,
    section: "Go to",
    aliases: t("spending tokens limit"),
    whenWatched: false,
    run: openBudget,
  },
  goToSettings: {
    label: t("Settings"),
    icon: Settings,
    section: "Go to",
    aliases: t("model provider key preferences"),
    run: () => openSettings(),
  },
  goToLibrary: {
    label: t("All plans"),
    icon: LibraryBig,
    section: "Go to",
    aliases: t("library home start open new import"),
    run: () => navigate(START_LINK),
  },
} satisfies Record<string, Command>;
