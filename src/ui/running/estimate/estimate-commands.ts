import { Hourglass, Route } from "lucide-react";
import { t } from "../../../base/i18n";
import { isRunning } from "../../../engine/journal/state";
import { isMeantForAgent } from "../../../engine/status/coding-setup";
import { afterReuse } from "../../../engine/status/run-preview";
import { stepsLeft } from "../../../insights/estimate/steps";
import { isCodingPlan } from "../../../plan/coding";
import type { Command } from "../../editor/command";
import type { Editor } from "../../editor/editor";
import { estimateViewStoreOf } from "./use-estimate";

function hasEstimate({ live, view }: Editor): boolean {
  const { state } = live;
  if (view.getState().past || isRunning(state) || isCodingPlan(state.plan) || isMeantForAgent(state)) return false;
  return stepsLeft(afterReuse(state)).length > 0;
}

export const ESTIMATE_COMMANDS = {
  estimate: {
    label: t("Estimate cost and time"),
    icon: Hourglass,
    section: "Run",
    keys: ["I"],
    applies: hasEstimate,
    run(editor) {
      // The inspector renders the details.
      editor.view.setState({ panel: "inspector" });
      estimateViewStoreOf(editor).setState({ details: true });
    },
  },
  criticalPath: {
    label: t("Mark or unmark the critical path"),
    icon: Route,
    section: "View",
    whenWatched: false,
    applies: hasEstimate,
    run: (editor) => estimateViewStoreOf(editor).setState(({ path }) => ({ path: !path })),
  },
} satisfies Record<string, Command>;
