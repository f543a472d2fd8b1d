import type { ReactNode } from "react";
import { t } from "../../../base/i18n";
import { sum } from "../../../base/statistics";
import { MERGE } from "../../../engine/journal/events";
import { stepTitle, timeText } from "../../../insights/estimate/describe-estimate";
import type { Estimate } from "../../../insights/estimate/estimate";
import type { Plan } from "../../../plan/schema";
import { Section } from "../../views/inspector/fields";

const MAX_LISTED = 50;

interface CriticalPathProps {
  plan: Plan;
  path: Estimate["criticalPath"];
  /** Without it, the durations are too unsure to show. */
  withTimes: boolean;
  onShow(id: string): void;
  children?: ReactNode;
}

export function CriticalPath({ plan, path, withTimes, onShow, children }: CriticalPathProps) {
  const unlisted = path.length - MAX_LISTED;
  return (
    <Section>
      <div>
        <h3 className="caption flex justify-between">
          {t("Critical path")}{" "}
          {withTimes && <span className="tabular-nums">{timeText(sum(path.map(({ ms }) => ms)))}</span>}
        </h3>
        <p className="mt-1 text-xs text-muted">{t("The longest chain of steps that wait for one another.")}</p>
      </div>
      <ol className="-mx-2 -my-1 md:max-h-68 md:overflow-y-auto">
        {path.slice(0, MAX_LISTED).map(({ target, ms }, index) => (
          <li
            key={JSON.stringify(target)}
            className="relative flex h-8 items-center gap-2 rounded-md px-2 has-enabled:hover:bg-wash"
          >
            <button
              type="button"
              aria-label={t("Show step {number}", { number: index + 1 })}
              disabled={target === MERGE}
              onClick={() => target !== MERGE && onShow(target)}
              className="size-6 shrink-0 rounded-full bg-notice-wash text-xs font-medium text-notice tabular-nums after:absolute after:inset-0"
            >
              {index + 1}
            </button>
            <span dir="auto" className="truncate">
              {stepTitle(plan, target)}
            </span>
            {withTimes && <span className="ml-auto shrink-0 text-xs text-muted tabular-nums">{timeText(ms)}</span>}
          </li>
        ))}
      </ol>
      {unlisted > 0 && (
        <p className="text-xs text-muted">
          {t("And {count, plural, one {# more step} other {# more steps}}, marked on the canvas.", { count: unlisted })}
        </p>
      )}
      {children}
    </Section>
  );
}
