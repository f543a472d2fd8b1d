import { Bot, ShieldCheck } from "lucide-react";
import { t } from "../../../../base/i18n";
import { isRunning, type PlanState } from "../../../../engine/journal/state";
import { statusOf } from "../../../../engine/status/subtask-status";
import { listsCodingTasks } from "../../../../formats/format-names";
import { isCodingPlan } from "../../../../plan/coding";
import { isUnassigned } from "../../../../plan/coding-edits";
import { isTemplate } from "../../../../plan/template";
import { type Command, refusedInPast } from "../../../editor/command";
import { openGrantDialog } from "../../run/grant-request";
import { approveAndRun } from "../../run/run-commands";

/** Whether the plan follows a file whose subtasks are changes to code. */
export function followsCodingTasks({ plan, followed }: PlanState): boolean {
  return followed !== undefined && (isCodingPlan(plan) || listsCodingTasks(followed.file.format, followed.file.name));
}

function mayAssign(state: PlanState): boolean {
  const { plan, supervision, followed } = state;
  if (supervision || isRunning(state) || isTemplate(plan)) return false;
  return followed !== undefined || plan.subtasks.some((one) => isUnassigned(one) && statusOf(plan, one).open);
}

export const CODING_SETUP_COMMANDS = {
  runWithAgent: {
    label: t("Run with an agent"),
    icon: Bot,
    section: "Run",
    aliases: t("coding repository git claude codex"),
    whenWatched: true,
    applies: ({ live }) => mayAssign(live.state),
    run: refusedInPast((editor) => {
      // The copy of a followed plan starts by itself.
      const resume = editor.live.state.followed ? undefined : approveAndRun;
      openGrantDialog(editor, { verb: "run", assigns: true, resume });
    }),
  },
  changeGrant: {
    label: t("Change what may run…"),
    icon: ShieldCheck,
    section: "Run",
    aliases: t("repository agent check setup permission withdraw"),
    applies: ({ plan }) => isCodingPlan(plan) && !isTemplate(plan),
    run: refusedInPast((editor) => openGrantDialog(editor, { verb: "allow" })),
  },
} satisfies Record<string, Command>;
