import { Plug } from "lucide-react";
import { useMemo } from "react";
import { t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { quote } from "../../../base/text";
import { isHeld } from "../../../engine/status/subtask-status";
import { isWatched } from "../../../engine/status/watched";
import { shownTitleOf } from "../../../plan/schema";
import { useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { isMcpToolAllowed, useMcpTools } from "../../settings/mcp/mcp-tools";
import { openTools } from "../../settings/tools/tools-dialog";

/**
 * Before approval, lists the tools that a run would call without asking. The user may have allowed them for another
 * plan, this plan may come from a stranger, and a card has no room for a long list.
 */
export function AlwaysAllowedNotice() {
  const tools = useMcpTools();
  const allowed = useMemo(() => tools.filter(isMcpToolAllowed).map(({ name }) => name), [tools]);
  const state = useView((view) => (view.past || allowed.length === 0 ? undefined : view.state));
  if (!state || isWatched(state)) return null;
  const callers = state.plan.subtasks.filter(
    (subtask) => subtask.tools?.some((name) => allowed.includes(name)) && isHeld(state, subtask),
  );
  if (callers.length === 0) return null;
  const called = allowed.filter((name) => callers.some((subtask) => subtask.tools?.includes(name)));
  return (
    <section
      aria-label={t("Tools that do not ask")}
      className="flex min-h-8 shrink-0 items-center gap-x-2 border-b bg-surface py-0.5 pr-2 pl-4 text-xs text-muted print:hidden"
    >
      <p className="flex min-w-0 grow items-start gap-2 py-1 wrap-anywhere">
        <Plug className="mt-px size-3.5 text-notice" />
        {t("{names} may call {tools} without asking you.", {
          names: atMost(callers.map((subtask) => quote(shownTitleOf(subtask)))),
          tools: atMost(called, 20),
        })}
      </p>
      <Button small tone="quiet" className="h-6! shrink-0" onClick={openTools}>
        {t("Change permissions")}
      </Button>
    </section>
  );
}
