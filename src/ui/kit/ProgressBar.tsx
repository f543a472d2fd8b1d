import { Info } from "lucide-react";
import { t } from "../../base/i18n";
import type { Progress } from "../../engine/status/progress";

export function ProgressBar({ done, total, caveats }: Progress) {
  const caveatsText = caveats && t("{count, plural, one {# caveat} other {# caveats}}", { count: caveats });
  return (
    <span className="flex shrink-0 items-center gap-2 text-xs whitespace-nowrap text-muted tabular-nums">
      <span aria-hidden className="h-1 w-14 overflow-hidden rounded-full bg-line-strong/70 max-lg:hidden">
        <span className="block h-full origin-left bg-done" style={{ transform: `scaleX(${done / (total || 1)})` }} />
      </span>
      <span className="max-sm:sr-only">{t("{done, number} of {total, number} done", { done, total })}</span>
      <span aria-hidden className="sm:hidden">{`${done}/${total}`}</span>
      {caveatsText && (
        <span title={caveatsText} className="flex items-center gap-1 text-notice">
          <Info className="size-3.5" />
          <span className="max-sm:sr-only">{caveatsText}</span>
        </span>
      )}
    </span>
  );
}
