import { joinTranslated, t } from "../../../base/i18n";
import { describeError } from "../../../base/text";
import { newId } from "../../../browser/new-id";
import type { PlanState } from "../../../engine/journal/state";
import { awaitsDecision } from "../../../engine/status/proposals";
import { runsCommand } from "../../../plan/coding";
import { forEachOf } from "../../../plan/for-each";
import { graphOf } from "../../../plan/graph";
import type { Subtask } from "../../../plan/schema";
import { mergeSubtasks } from "../../../planning/checks/merge-subtasks";
import { proposeSplit, splitInTwo } from "../../../planning/revising/split-on-request";
import type { Editor } from "../../editor/editor";
import { showToast } from "../../kit/toast";
import { request } from "../../running/requests/requests";
import { askForPlanner, plansWithAgent } from "../../running/run/ask-for-planner";
import { loadPlanningTools } from "../../settings/tools/tool-registry";

export const splitRequestKey = (id: string) => `split ${id}`;

export function canSplit(state: PlanState, subtask: Subtask): boolean {
  return !forEachOf(subtask) && !runsCommand(subtask) && !awaitsDecision(state, subtask.id);
}

export async function split(editor: Editor, id: string): Promise<void> {
  const { live } = editor;
  const again = () => editor.perform(() => split(editor, id));
  const byHand = { label: t("Split it in two by hand"), run: () => editor.perform(() => splitByHand(editor, id)) };
  try {
    const asked = await request(editor, splitRequestKey(id), async (models, signal) => {
      const tools = await loadPlanningTools(models);
      const proposal = await proposeSplit(live, id, { model: models.planner, tools, signal, now: live.clock.now() });
      editor.view.setState({ shownProposalId: proposal });
    });
    if (asked) return;
    const run = () => askForPlanner(editor, { verb: "split", resume: again });
    const [text, label] = plansWithAgent(editor)
      ? [t("To suggest how to split it, the agent needs your permission."), t("Allow the agent")]
      : [t("To suggest how to split it, Planvas needs a model."), t("Choose a model")];
    showToast({ text, actions: [byHand, { label, run }] });
  } catch (error) {
    const actions = graphOf(editor.plan).get(id) ? [{ label: t("Try again"), run: again }, byHand] : [];
    showToast({ text: t("It could not be split. {cause}", { cause: describeError(error) }), error: true, actions });
  }
}

async function splitByHand(editor: Editor, id: string): Promise<void> {
  const ids = [newId().slice(0, 8), newId().slice(0, 8)] as const;
  if (await editor.edit(splitInTwo(id, ids))) editor.startNaming(ids[0]);
}

export async function mergeSelection(editor: Editor): Promise<void> {
  const ids = editor.selected.map(({ id }) => id);
  if (!(await editor.edit(mergeSubtasks(ids)))) return;
  const [merged] = ids.flatMap((id) => graphOf(editor.plan).get(id) ?? []);
  if (!merged) return;
  editor.startNaming(merged.id);
  if (!merged.outcome) return;
  const warning = merged.state !== "DONE" && t("It has work left, so doing it will replace them.");
  showToast({
    text: joinTranslated([
      t("Merged {count, number} subtasks, with the outcomes that they had.", { count: ids.length }),
      warning,
    ]),
    actions: [{ label: t("Restore"), run: () => editor.perform(({ history }) => history.undo()) }],
  });
}
