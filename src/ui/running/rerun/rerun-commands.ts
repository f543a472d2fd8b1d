import {
  ArrowRightToLine,
  GitCompareArrows,
  Pause,
  PencilLine,
  Pin,
  Play,
  RefreshCw,
  Square,
  StepForward,
} from "lucide-react";
import { t } from "../../../base/i18n";
import { earlierOutcomes } from "../../../engine/journal/outcome-history";
import { isRunning, type PlanState } from "../../../engine/journal/state";
import { endRun, pauseRun } from "../../../engine/scheduler/actions";
import { mayPin } from "../../../engine/scheduler/outcome-edits";
import { isWatched } from "../../../engine/status/watched";
import { isTemplate } from "../../../plan/template";
import { type Command, onSingleSubtask, refusedInPast } from "../../editor/command";
import { clickControl } from "../../editor/controls";
import type { Editor } from "../../editor/editor";
import { approveAndRun, runApproved, runFresh, runUpTo } from "../run/run-commands";
import { mayRunCard, mayRunUpTo, runCard, togglePins } from "./card-runs";
import { showEarlierOutcomes } from "./rerun-view";
import { runOptionsOf } from "./run-options";

const when =
  (predicate: (state: PlanState) => boolean) =>
  ({ plan, live }: Editor) =>
    !isTemplate(plan) && predicate(live.state);

const selectedIds = ({ selected }: Editor) => selected.map(({ id }) => id);

export const RERUN_COMMANDS = {
  approveAndRun: {
    label: t("Approve and run"),
    icon: Play,
    section: "Run",
    keys: ["Mod+Enter"],
    scope: "everywhere",
    aliases: t("rerun stale changed start"),
    menu: "plan",
    applies: when((state) => runOptionsOf(state).mayApproveAndRun),
    run: refusedInPast(approveAndRun),
  },
  pause: {
    label: t("Pause"),
    icon: Pause,
    section: "Run",
    menu: "plan",
    applies: when(({ run }) => run?.phase === "running"),
    run: ({ live }) => pauseRun(live),
  },
  stop: {
    label: t("Stop"),
    icon: Square,
    section: "Run",
    menu: "plan",
    applies: when(isRunning),
    run: ({ live }) => endRun(live, "stopped"),
  },
  resume: {
    label: t("Resume"),
    aliases: t("continue"),
    icon: Play,
    section: "Run",
    menu: "plan",
    applies: when((state) => runOptionsOf(state).mayResume),
    run: refusedInPast(runApproved),
  },
  runFresh: {
    label: t("Run again"),
    aliases: t("fresh rerun refresh everything"),
    icon: RefreshCw,
    section: "Run",
    menu: "plan",
    applies: when((state) => runOptionsOf(state).mayRunFresh),
    run: refusedInPast(runFresh),
  },
  runCard: {
    label: t("Run this subtask"),
    icon: StepForward,
    section: "Run",
    keys: ["R"],
    aliases: t("rerun again card"),
    menu: "subtask",
    ...onSingleSubtask(runCard, mayRunCard),
  },
  runUpTo: {
    label: t("Run up to here"),
    icon: ArrowRightToLine,
    section: "Run",
    keys: ["Shift+R"],
    menu: "subtask",
    applies: (editor) => mayRunUpTo(editor.plan, selectedIds(editor)),
    run: refusedInPast((editor) => runUpTo(editor, selectedIds(editor))),
  },
  correctOutcome: {
    label: t("Correct the outcome"),
    icon: PencilLine,
    section: "Edit",
    keys: ["Shift+E"],
    aliases: t("edit fix result"),
    ...onSingleSubtask(
      (editor, { id }) => {
        editor.select({ ids: [id] });
        return clickControl('[data-control="edit-outcome"]');
      },
      (planState, { state, outcome }) => state === "DONE" && (Boolean(outcome) || !isWatched(planState)),
    ),
  },
  pin: {
    label: t("Pin or unpin the outcome"),
    icon: Pin,
    section: "Run",
    keys: ["P"],
    applies: ({ plan, selected }) => !isTemplate(plan) && selected.some(mayPin),
    run: refusedInPast((editor) => togglePins(editor, selectedIds(editor))),
  },
  compareOutcomes: {
    label: t("Compare earlier outcomes"),
    icon: GitCompareArrows,
    section: "History",
    ...onSingleSubtask(showEarlierOutcomes, ({ outcomes }, subtask) => earlierOutcomes(outcomes, subtask).length > 0),
  },
} satisfies Record<string, Command>;
