import { t } from "../../../base/i18n";
import { isRunning } from "../../../engine/journal/state";
import { mayRehearse } from "../../../insights/rehearsal";
import { CommandTextButton } from "../../editor/CommandButton";
import { useView } from "../../editor/editor";
import { REHEARSAL_COMMANDS } from "./rehearsal-commands";

export function RehearseButton() {
  const running = useView(({ state }) => isRunning(state));
  const possible = useView(({ state }) => mayRehearse(state.plan));
  if (running) return null;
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
