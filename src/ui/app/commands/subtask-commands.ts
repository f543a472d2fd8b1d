import {
  BetweenVerticalStart,
  Check,
  CircleSlash,
  GitFork,
  Group,
  Merge,
  Pencil,
  RotateCcw,
  ScanSearch,
  Split,
  Undo,
  Ungroup,
} from "lucide-react";
import { t } from "../../../base/i18n";
import { isDropped } from "../../../engine/journal/fingerprint";
import { reopen, withdrawApproval } from "../../../engine/scheduler/actions";
import { isApproved, isHeld } from "../../../engine/status/subtask-status";
import { isManual } from "../../../plan/subtask-kind";
import { isTemplate } from "../../../plan/template";
import { hasWorkLeft } from "../../../planning/checks/checks";
import { type Command, onSingleSubtask, refusedInPast } from "../../editor/command";
import { clickControl } from "../../editor/controls";
import { abandonSelection, insertSubtask, mayAbandon, ungroupSelection } from "../../editor/edit-commands";
import type { Editor } from "../../editor/editor";
import { showsOutline } from "../../editor/stage-layout";
import { canExplore } from "../../planning/exploring/ExploreButton";
import { openSearch } from "../../planning/exploring/exploring";
import { askCritic } from "../../planning/findings/finding-commands";
import { canSplit, mergeSelection, split } from "../../planning/reshape/reshape-commands";
import { approveHeld } from "../../running/run/run-commands";
import { renameRow } from "../../views/outline/outline-commands";

const hasSeveral = ({ selected }: Editor) => selected.length > 1;

function withdrawable({ live, selected }: Editor): string[] {
  return selected
    .filter((subtask) => subtask.state === "TODO" && !isManual(subtask) && isApproved(live.state, subtask))
    .map(({ id }) => id);
}

function reopenable({ selected }: Editor): string[] {
  const byPerson = selected.length === 1 && selected.every(isManual);
  return selected.filter((subtask) => isDropped(subtask) || (byPerson && !mayAbandon(subtask))).map(({ id }) => id);
}

/** What the inspector's buttons do. */
export const SUBTASK_COMMANDS = {
  renameSubtask: {
    label: t("Rename"),
    icon: Pencil,
    section: "Edit",
    keys: ["F2"],
    aliases: t("edit subtask card"),
    menu: "subtask",
    ...onSingleSubtask((editor, { id }) => (showsOutline() ? renameRow(editor) : editor.startNaming(id))),
  },
  insertSubtask: {
    label: t("Insert a subtask into the arrow"),
    icon: BetweenVerticalStart,
    section: "Edit",
    applies: ({ view }) => view.getState().selection.dependencies.length === 1,
    run: refusedInPast((editor) => {
      const [dependency] = editor.view.getState().selection.dependencies;
      return dependency && insertSubtask(editor, dependency);
    }),
  },
  splitSubtask: {
    label: t("Split"),
    icon: Split,
    section: "Revise",
    aliases: t("break down divide"),
    menu: "subtask",
    ...onSingleSubtask((editor, { id }) => split(editor, id), canSplit),
  },
  mergeSubtasks: {
    label: t("Merge"),
    icon: Merge,
    section: "Revise",
    aliases: t("combine join"),
    whenWatched: true,
    menu: "subtask",
    applies: hasSeveral,
    run: refusedInPast(mergeSelection),
  },
  groupSubtasks: {
    label: t("Group"),
    icon: Group,
    section: "Edit",
    aliases: t("phase frame"),
    menu: "subtask",
    applies: hasSeveral,
    run: refusedInPast(({ view }) => {
      view.setState({ panel: "inspector" });
      return clickControl('[data-control="group"]');
    }),
  },
  ungroupSubtasks: {
    label: t("Ungroup"),
    icon: Ungroup,
    section: "Edit",
    menu: "subtask",
    applies: ({ selected }) => selected.some(({ group }) => group?.length),
    run: refusedInPast(ungroupSelection),
  },
  exploreSubtask: {
    label: t("Explore"),
    icon: GitFork,
    section: "Revise",
    aliases: t("alternatives paths"),
    ...onSingleSubtask((editor, { id }) => openSearch(editor, id), canExplore),
  },
  abandonSubtasks: {
    label: t("Abandon"),
    icon: CircleSlash,
    section: "Edit",
    aliases: t("skip drop"),
    menu: "subtask",
    applies: ({ selected }) => selected.some(mayAbandon),
    run: refusedInPast(abandonSelection),
  },
  approveSubtasks: {
    label: t("Approve the selection"),
    icon: Check,
    section: "Run",
    applies: ({ live, plan, selected }) => !isTemplate(plan) && selected.some((subtask) => isHeld(live.state, subtask)),
    run: refusedInPast((editor) => approveHeld(editor, editor.selected)),
  },
  withdrawSubtasks: {
    label: t("Withdraw approval"),
    icon: Undo,
    section: "Run",
    applies: (editor) => withdrawable(editor).length > 0,
    run: refusedInPast((editor) => withdrawApproval(editor.live, withdrawable(editor))),
  },
  reopenSubtasks: {
    label: t("Reopen"),
    icon: RotateCcw,
    section: "Edit",
    menu: "subtask",
    applies: (editor) => reopenable(editor).length > 0,
    run: refusedInPast((editor) => {
      const ids = reopenable(editor);
      return reopen(editor.live, ({ id }) => ids.includes(id));
    }),
  },
  askCritic: {
    label: t("Ask the critic"),
    icon: ScanSearch,
    section: "Revise",
    aliases: t("check review problems"),
    applies: ({ plan }) => plan.subtasks.some(hasWorkLeft),
    run(editor) {
      // The critic's progress and findings are shown with the plan's fields.
      editor.showPanel("inspector");
      return askCritic(editor);
    },
  },
} satisfies Record<string, Command>;
