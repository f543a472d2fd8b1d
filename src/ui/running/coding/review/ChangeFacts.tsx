import { CircleCheck, CircleDashed, CircleX, TriangleAlert } from "lucide-react";
import { formatNumber } from "../../../../base/format";
import { t, tc } from "../../../../base/i18n";
import { excerpt } from "../../../../base/text";
import type { Target } from "../../../../engine/journal/events";
import { checkStatusOf } from "../../../../engine/status/shown-change";
import type { CodeChange } from "../../../../plan/code-change";
import { useView } from "../../../editor/editor";
import { Verbatim } from "../../tool-calls/Verbatim";

export function LineCounts({ added, removed }: Pick<CodeChange, "added" | "removed">) {
  return (
    <span className="flex shrink-0 gap-1 tabular-nums">
      {added > 0 && <span className="text-done">+{formatNumber(added)}</span>}{" "}
      {removed > 0 && <span className="text-failed">−{formatNumber(removed)}</span>}
    </span>
  );
}

const CHECKS = {
  passed: { icon: CircleCheck, ink: "text-done", text: t("Passed") },
  failed: { icon: CircleX, ink: "text-failed", text: tc("check", "Failed") },
  pending: { icon: CircleDashed, ink: "text-muted", text: t("Not checked yet") },
  none: { icon: TriangleAlert, ink: "text-notice", text: t("No check ran") },
};

/** A change's size, and what its check found. */
export function ChangeFacts({ target, change }: { target: Target; change: CodeChange }) {
  const state = useView((view) => view.state);
  const check = checkStatusOf(state, target, change);
  const { icon: Icon, ink, text } = CHECKS[check.status];
  return (
    <span className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-0.5 text-xs">
      <span className="flex gap-1.5">
        {change.files === 0
          ? t("No file changed")
          : t("{count, plural, one {# file} other {# files}}", { count: change.files })}{" "}
        <LineCounts {...change} />
      </span>{" "}
      <span className="flex min-w-0 items-center gap-1">
        <Icon className={`size-3.5! ${ink}`} />
        <span className={`shrink-0 font-medium ${ink}`}>{text}</span>{" "}
        {"command" in check && (
          <code title={check.command} className="truncate">
            <Verbatim text={excerpt(check.command, 80)} />
          </code>
        )}
      </span>
    </span>
  );
}
