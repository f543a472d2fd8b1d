import { useStore } from "zustand";
import { t } from "../../../base/i18n";
import { Notice } from "../../kit/Notice";
import { useAttachments } from "../../planning/background/goal-attachments";
import { approachOf, useModeChoice } from "../../running/strategy/mode";
import { savedPlanning, searchInputsKey } from "./saved-planning";

/** Says that planning this goal will resume an unfinished exploration. */
export function SavedPlanningNotice({ goal }: { goal: string }) {
  const { value: saved } = useStore(savedPlanning);
  const { mode, adjustments } = useModeChoice();
  const { documents } = useAttachments();
  if (saved?.goal !== goal.trim()) return null;
  if (saved.search?.basis !== searchInputsKey(approachOf(mode, adjustments).exploration, documents)) return null;
  const discard = () => savedPlanning.set({ ...saved, search: undefined });
  return (
    <Notice tone="info" actions={[{ label: t("Discard"), tone: "quiet", onClick: discard }]}>
      {t(
        "Exploring this goal is unfinished, with {count, plural, one {# paid call} other {# paid calls}} kept. Generate plan goes on from there.",
        { count: saved.search.progress.calls.made },
      )}
    </Notice>
  );
}
