import { Crosshair } from "lucide-react";
import { useState } from "react";
import { t } from "../../../base/i18n";
import { excerpt } from "../../../base/text";
import { countOf, type Difference } from "../../../insights/versions/differences";
import { valueLabel } from "../../../insights/versions/field-labels";
import { shownTitleOf } from "../../../plan/schema";
import { useEditor, useView } from "../../editor/editor";
import { Button, IconButton } from "../../kit/Button";
import { DifferenceField, DifferenceHeading } from "../../views/inspector/DifferenceFields";
import type { Comparison } from "./use-comparison";

const PAGE = 100;

const reveal = (row: HTMLElement | null) => void row?.scrollIntoView({ block: "nearest" });

function withValueLabels(difference: Difference): Difference {
  const { field, was, is } = difference;
  return { ...difference, was: valueLabel(field, was), is: valueLabel(field, is) };
}

/** Lists the differences that the canvas shows by colour, and the fields that do not fit on a card. */
export function DifferenceList({ comparison: { chosen, other, differences } }: { comparison: Comparison }) {
  const editor = useEditor();
  const selected = useView(({ selection }) => selection.ids[0]);
  const [length, setLength] = useState(PAGE);
  const total = countOf(differences);
  return (
    <>
      <h3 aria-live="polite" aria-atomic className="caption px-4 pt-3 pb-1">
        {t(
          "{total, plural, =0 {No differences} one {# difference} other {# differences}} from version {earlier} to {later}",
          { total, earlier: Math.min(chosen, other), later: Math.max(chosen, other) },
        )}
      </h3>
      <ul aria-label={t("Differences")}>
        {differences.plan.map((difference) => (
          <li key={difference.label} className="flex flex-col gap-1.5 border-b px-4 py-2.5 last:border-0">
            <DifferenceHeading kind="changed" name={t("The plan")} />
            <DifferenceField difference={withValueLabels(difference)} />
          </li>
        ))}
        {differences.parts.slice(0, length).map(({ id, kind, before, after, differences }) => {
          const name = shownTitleOf(after ?? before ?? { name: id });
          return (
            <li
              key={id}
              ref={id === selected ? reveal : undefined}
              className={`flex gap-1 border-b py-2.5 pr-2 pl-4 last:border-0 ${id === selected ? "bg-canvas" : ""}`}
            >
              <div className="flex min-w-0 flex-1 flex-col gap-1.5">
                <DifferenceHeading kind={kind} name={name} />
                {differences.map((difference) => (
                  <DifferenceField
                    key={difference.field}
                    difference={withValueLabels(difference)}
                    isNew={kind === "added"}
                  />
                ))}
              </div>
              <IconButton
                icon={Crosshair}
                label={t("Show {name}", { name: excerpt(name, 40) })}
                className="-my-1 size-7!"
                onClick={() => editor.camera?.reveal(id)}
              />
            </li>
          );
        })}
      </ul>
      {differences.parts.length > PAGE && (
        <Button small tone="quiet" className="m-2" onClick={() => setLength(length > PAGE ? PAGE : Infinity)}>
          {length > PAGE
            ? t("Show only the first {count, number} subtasks", { count: PAGE })
            : t("Show all {count, number} subtasks", { count: differences.parts.length })}
        </Button>
      )}
    </>
  );
}
