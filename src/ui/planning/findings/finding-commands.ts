import { t } from "../../../base/i18n";
import { describeError } from "../../../base/text";
import type { Finding } from "../../../engine/journal/finding";
import { askForCritique } from "../../../planning/checks/critic";
import { proposeFix } from "../../../planning/checks/findings";
import type { Editor } from "../../editor/editor";
import { showToast } from "../../kit/toast";
import { request } from "../../running/requests/requests";
import { askForPlanner } from "../../running/run/ask-for-planner";
import { loadPlanningTools } from "../../settings/tools/tool-registry";

export const CRITIC_REQUEST = "critic";

export async function askCritic(editor: Editor): Promise<void> {
  const { live } = editor;
  const again = () => editor.perform(askCritic);
  try {
    const asked = await request(editor, CRITIC_REQUEST, async (models, signal) => {
      const tools = await loadPlanningTools(models);
      const critique = await askForCritique(editor.plan, {
        model: models.reviewer,
        tools,
        signal,
        now: live.clock.now(),
      });
      await live.transact(({ record }) => record({ type: "criticised", critique }));
    });
    if (!asked) askForPlanner(editor, { verb: "check", resume: again });
  } catch (error) {
    showToast({
      text: t("The critic failed. {cause}", { cause: describeError(error) }),
      error: true,
      actions: [{ label: t("Try again"), run: again }],
    });
  }
}

/** A rule's fix applies at once and can be undone. The critic's fix becomes a proposal. */
export async function applyFix(editor: Editor, { key, fix }: Finding): Promise<void> {
  if (fix && "edit" in fix) await editor.edit(fix.edit);
  else editor.view.setState({ shownProposalId: await proposeFix(editor.live, key) });
}
