import { Server } from "lucide-react";
import { t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import type { PlanState } from "../../../engine/journal/state";
import { currentExecution } from "../../../engine/status/current-execution";
import type { Subtask } from "../../../plan/schema";

export function WorkerLine({ state, subtask }: { state: PlanState; subtask: Subtask }) {
  const workers = currentExecution(state, subtask)?.workers;
  if (!workers) return null;
  return (
    <p className="flex gap-1.5 text-xs text-muted wrap-anywhere">
      <Server className="mt-px size-3.5" />
      {t("On {count, plural, one {the worker} other {the workers}} {names}", {
        count: workers.length,
        names: atMost(workers, 12),
      })}
    </p>
  );
}
