import { t } from "../../../base/i18n";
import { isRunning } from "../../../engine/journal/state";
import { answerOf } from "../../../engine/status/answer";
import { mayRehearse } from "../../../insights/rehearsal";
import { isCodingPlan } from "../../../plan/coding";
import { CommandTextButton } from "../../editor/CommandButton";
import { useView } from "../../editor/editor";
import { REHEARSAL_COMMANDS } from "./rehearsal-commands";

export function RehearseButton() {
  const running = useView(({ state }) => isRunning(state));
  const possible = useView(({ state }) => mayRehearse(state.plan));
  const isDelivered = useView(({ state: { plan } }) => isCodingPlan(plan) && answerOf(plan) !== undefined);
  if (running || isDelivered) return null;
  return (
    <CommandTextButton
      command={REHEARSAL_COMMANDS.rehearse}
      tone="quiet"
      iconOnlyWhenNarrow
      title={t("See how the plan would run, without a model")}
      disabled={!possible}
    />
  );
}
