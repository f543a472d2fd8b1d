import { ArchiveRestore, Trash2 } from "lucide-react";
import { t, translate } from "../../../base/i18n";
import type { PlanSummary } from "../../../library/plan-summary";
import { shownTitleOf } from "../../../plan/schema";
import { Button, IconButton } from "../../kit/Button";
import { formatShortTime } from "./short-time";

interface BinRowProps {
  plan: PlanSummary;
  matchedText?: string;
  onRestore(): void;
  onErase(): void;
}

export function BinRow({ plan, matchedText, onRestore, onErase }: BinRowProps) {
  const title = shownTitleOf(plan);
  const facts = [
    plan.template && t("Template"),
    plan.agent?.name,
    t("Deleted {time}", { time: formatShortTime(new Date(plan.deletedAt ?? 0)) }),
    matchedText
      ? t("Found in {place}", { place: translate(matchedText) })
      : plan.problem
        ? translate(plan.problem)
        : plan.goal !== title && plan.goal,
  ];
  return (
    <li className="flex h-14 items-center gap-1.5 pr-2 pl-4">
      <div className="min-w-0 flex-1 pr-2">
        <p className="truncate font-medium">{title}</p>
        <p className="truncate text-xs text-muted">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      <Button small icon={ArchiveRestore} aria-label={t("Restore {name}", { name: title })} onClick={onRestore}>
        {t("Restore")}
      </Button>
      <IconButton icon={Trash2} label={t("Delete {name} for good", { name: title })} onClick={onErase} />
    </li>
  );
}
