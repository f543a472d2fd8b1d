import { Info } from "lucide-react";
import { useState } from "react";
import { t, translate } from "../../../base/i18n";

const COLLAPSED_COUNT = 3;

/** Lists a result's caveats. A long list is collapsed on screen, but complete in print. */
export function CaveatList({ caveats, className = "" }: { caveats: readonly string[]; className?: string }) {
  const [expanded, setExpanded] = useState(false);
  if (caveats.length === 0) return null;
  // "Show 1 more" would take the room of the line that it hides.
  const collapsible = caveats.length > COLLAPSED_COUNT + 1;
  return (
    <section
      aria-label={t("Caveats")}
      className={`rounded-lg border border-notice/25 bg-notice-wash/50 px-3 py-2 text-xs ${className}`}
    >
      <h3 className="flex items-center gap-1.5 font-medium text-notice">
        <Info className="size-3.5" />
        {t("Caveats")}
      </h3>
      <ul className="mt-1 flex list-disc flex-col gap-0.5 pl-5 marker:text-muted">
        {caveats.map((text, index) => (
          <li
            key={text}
            dir="auto"
            className={`wrap-anywhere ${collapsible && !expanded && index >= COLLAPSED_COUNT ? "hidden print:list-item" : ""}`}
          >
            {translate(text)}
          </li>
        ))}
      </ul>
      {collapsible && (
        <button
          type="button"
          aria-expanded={expanded}
          className="ml-5 min-h-6 font-medium text-muted hover:text-ink print:hidden"
          onClick={() => setExpanded(!expanded)}
        >
          {expanded ? t("Show fewer") : t("Show {count, number} more", { count: caveats.length - COLLAPSED_COUNT })}
        </button>
      )}
    </section>
  );
}
