import { Split } from "lucide-react";
import { joinTranslated, t } from "../../../base/i18n";
import { describeError } from "../../../base/text";
import { canParallelise, proposeParallel } from "../../../planning/checks/find-parallel";
import { type Command, refusedInPast } from "../../editor/command";
import type { Editor } from "../../editor/editor";
import { importReportOf } from "../../editor/import-report";
import { showToast } from "../../kit/toast";
import { pendingRequest, request } from "../../running/requests/requests";
import { askForPlanner } from "../../running/run/ask-for-planner";
import { presentProposal, watchUserActivity } from "./send-message";

/** The request key for finding parallel work. */
export const PARALLEL_REQUEST = "parallel";

async function findParallel(editor: Editor): Promise<void> {
  const again = () => editor.perform(findParallel);
  const isUserBusy = watchUserActivity();
  const report = importReportOf(editor.key);
  const stated = report && "stated" in report ? report.stated : undefined;
  try {
    const hasModel = await request(editor, PARALLEL_REQUEST, async ({ planner }, signal) => {
      const { id, reason } = await proposeParallel(editor.live, { model: planner, signal, stated });
      if (id === undefined) showToast({ text: joinTranslated([t("The model changed no dependency."), reason]) });
      else presentProposal(editor, id, isUserBusy());
    });
    if (!hasModel) askForPlanner(editor, { verb: "revise", resume: again });
  } catch (error) {
    showToast({
      text: joinTranslated([t("The dependencies stay as they are."), describeError(error)]),
      error: true,
      actions: [{ label: t("Try again"), run: again }],
    });
  }
}

export const PARALLEL_COMMANDS = {
  findParallel: {
    label: t("Find what can run in parallel"),
    icon: Split,
    section: "Revise",
    aliases: t("dependencies order sequence concurrent side by side"),
    // Also allowed for a followed file, but not for an agent's plan, which takes proposals only from its agent.
    whenWatched: true,
    applies: (editor) =>
      !editor.live.state.supervision && canParallelise(editor.plan) && !pendingRequest(editor, PARALLEL_REQUEST),
    run: refusedInPast(findParallel),
  },
} satisfies Record<string, Command>;
