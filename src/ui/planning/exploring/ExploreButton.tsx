import { GitFork, LoaderCircle } from "lucide-react";
import { t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { awaitsDecision } from "../../../engine/status/proposals";
import { hasFailed } from "../../../engine/status/subtask-status";
import { forEachOf } from "../../../plan/for-each";
import type { Subtask } from "../../../plan/schema";
import { callsModel } from "../../../plan/subtask-kind";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { openSearch, useExploring } from "./exploring";

export function canExplore(state: PlanState, subtask: Subtask): boolean {
  const unfinished = subtask.state === "TODO" || hasFailed(subtask);
  return unfinished && callsModel(subtask) && !forEachOf(subtask) && !awaitsDecision(state, subtask.id);
}

export function ExploreButton({ state, subtask }: { state: PlanState; subtask: Subtask }) {
  const editor = useEditor();
  const { id } = subtask;
  const running = useExploring(({ searches }) => searches.get(id)?.cancel !== undefined);
  if (!running && !canExplore(state, subtask)) return null;
  return (
    <Button
      small
      aria-haspopup="dialog"
      title={t("Compare several ways to do this subtask")}
      icon={running ? LoaderCircle : GitFork}
      className={running ? "[&>svg]:animate-spin" : ""}
      onClick={() => editor.perform(() => openSearch(editor, id))}
    >
      {running ? t("Exploring") : t("Explore")}
    </Button>
  );
}
