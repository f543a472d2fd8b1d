import {
  CircleAlert,
  Info,
  type LucideIcon,
  MessageSquare,
  Minus,
  Pencil,
  Pilcrow,
  Plug,
  Plus,
  Rows3,
  Scale,
  Server,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { t } from "../../../base/i18n";
import { type CardFacts, DIFF_LABELS } from "./card-facts";
import { caveatsText } from "./marks";

const DIFF_ICONS = { added: Plus, changed: Pencil, removed: Minus };

/** Marks sit on the card's upper edge, so that they take no room from its text. */
export function CardMarks({ facts }: { facts: CardFacts }) {
  const { diff, leftOut, section, origin, verdict, verdictFlagged, note, caveats, findings, tools, items, workers } =
    facts;
  if (!(diff || section || origin || verdict || note || caveats || findings || tools || items || workers)) return null;
  return (
    <div className="absolute inset-x-2 top-0 flex -translate-y-[58%] gap-1 text-[10.5px] leading-[15px] font-medium not-far:[&:lang(zh)]:text-[12px] far:-translate-y-[80%] far:text-[16px] far:leading-[21px]">
      {diff && (
        <Mark icon={DIFF_ICONS[diff]} className={leftOut ? "shrink-0" : "mark-diff shrink-0"}>
          {leftOut ? t("Left out") : diff === "removed" && !facts.compared ? t("Would be removed") : DIFF_LABELS[diff]}
        </Mark>
      )}
      {section && (
        <Mark icon={Pilcrow} title={facts.sectionTitle} className="shrink-0 text-ink">
          {section}
        </Mark>
      )}
      {origin && (
        <Mark title={facts.originTitle} className="text-accent-ink">
          {origin}
        </Mark>
      )}
      {items && (
        <Mark icon={Rows3} className="shrink-0 text-ink">
          {items}
        </Mark>
      )}
      {tools && (
        <Mark icon={Plug} title={t("Uses {tools}", { tools })} className="text-ink">
          {tools}
        </Mark>
      )}
      <span className="flex-1" />
      {workers && (
        <Mark icon={Server} title={facts.workersTitle} className="shrink-[3] far:hidden">
          {workers}
        </Mark>
      )}
      {verdict && (
        <Mark
          icon={verdictFlagged ? TriangleAlert : Scale}
          title={facts.verdictTitle}
          className={verdictFlagged ? "text-notice" : "far:hidden"}
        >
          {verdict}
        </Mark>
      )}
      {note && (
        <Mark icon={MessageSquare} title={note} className="shrink-0 text-accent-ink">
          {t("Note")}
        </Mark>
      )}
      {caveats && (
        <Mark
          icon={Info}
          title={facts.caveatsTitle}
          className={`shrink-0 ${facts.caveatsInherited ? "" : "text-notice"}`}
        >
          {caveatsText(caveats)}
        </Mark>
      )}
      {findings && (
        <Mark icon={CircleAlert} title={facts.findingsTitle} className="shrink-0 text-notice tabular-nums">
          {findings}
        </Mark>
      )}
    </div>
  );
}

interface MarkProps {
  icon?: LucideIcon;
  title?: string;
  className: string;
  children: ReactNode;
}

function Mark({ icon: Icon, title, className, children }: MarkProps) {
  return (
    <span title={title} className={`mark ${className}`}>
      {Icon && <Icon className="size-[1.05em] stroke-[2.25]" />}
      <span className="truncate">{children}</span>
    </span>
  );
}
