import { t } from "../../../base/i18n";
import { countOf, type Differences } from "../../../insights/versions/differences";
import { shownTitleOf } from "../../../plan/schema";
import { Disclosure } from "../../kit/Disclosure";
import { DifferenceField, DifferenceHeading } from "../../views/inspector/DifferenceFields";
import { KeptMark } from "./KeptMark";

const KINDS = ["added", "changed", "removed"] as const;

interface GraphChangesProps {
  differences: Differences;
  /** The subtasks that the user had deleted. */
  kept: ReadonlySet<string>;
  startsOpen: boolean;
}

/** Lists how a new version's graph differs from the last one, including removed subtasks, which have no card. */
export function GraphChanges({ differences, kept, startsOpen }: GraphChangesProps) {
  const { plan, parts } = differences;
  const counts = KINDS.flatMap((kind) => {
    const { length } = parts.filter((part) => part.kind === kind);
    return length > 0
      ? t("{count, number} {kind, select, added {added} changed {changed} other {removed}}", { count: length, kind })
      : [];
  });
  return (
    // Sticky while collapsed, since the text is often scrolled down when a new version arrives.
    <div className="top-0 z-10 border-b bg-surface px-4 py-1.5 not-has-[details[open]]:sticky">
      <Disclosure title={t("New version")} hint={counts.join(" · ") || t("the same subtasks")} startsOpen={startsOpen}>
        {countOf(differences) === 0 && (
          <p className="pb-2 text-xs text-muted">{t("The subtasks are as you left them.")}</p>
        )}
        <ul aria-label={t("Changes to the graph")} className="flex flex-col gap-2.5 pb-2 empty:hidden">
          {plan.map((difference) => (
            <li key={difference.field}>
              <DifferenceHeading kind="changed" name={t("The plan")} />
              <DifferenceField difference={difference} />
            </li>
          ))}
          {parts.map(({ id, kind, before, after, differences: fields }) => (
            <li key={id}>
              <DifferenceHeading kind={kind} name={shownTitleOf(after ?? before ?? { name: id })} />
              {kept.has(id) && <KeptMark />}
              {fields.map((difference) => (
                <DifferenceField key={difference.field} difference={difference} isNew={kind === "added"} />
              ))}
            </li>
          ))}
        </ul>
      </Disclosure>
    </div>
  );
}
