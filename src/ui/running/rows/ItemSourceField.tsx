import { useId } from "react";
import { t, tc } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { rowsOfDocument } from "../../../engine/status/item-list";
import { reviseSubtask } from "../../../plan/edits";
import { forEachOf, itemSourceOf } from "../../../plan/for-each";
import { graphOf } from "../../../plan/graph";
import { type Plan, type Subtask, shownTitleOf } from "../../../plan/schema";
import { focusField } from "../../editor/controls";
import { useEditor } from "../../editor/editor";

interface Choice {
  /** Undefined runs the subtask once. */
  of?: string;
  label: string;
}

function sourcesFor(plan: Plan, { id }: Subtask): Choice[] {
  const tables = (plan.attachedDocuments ?? []).flatMap((document) => {
    const { rows, isList } = rowsOfDocument(document) ?? {};
    if (!rows) return [];
    const { name } = document;
    const count = rows.length;
    const label = isList
      ? t("For each item of {name} ({count, plural, one {# item} other {# items}})", { name, count })
      : t("For each row of {name} ({count, plural, one {# row} other {# rows}})", { name, count });
    return { of: name, label };
  });
  const inputs = Object.keys(plan.inputs ?? {}).map((of) => ({
    of,
    label: t("For each item of the input {name}", { name: of }),
  }));
  const outcomes = graphOf(plan)
    .dependenciesOf(id)
    .map((other) => ({ of: other.id, label: t("For each item of {name}", { name: quote(shownTitleOf(other)) }) }));
  return [...tables, ...inputs, ...outcomes];
}

/** Chooses between running a subtask once and running it for each item of some source. */
export function ItemSourceField({ plan, subtask }: { plan: Plan; subtask: Subtask }) {
  const editor = useEditor();
  const id = useId();
  const forEach = forEachOf(subtask);
  const source = itemSourceOf(plan, subtask);
  const current = source?.kind === "dependency" ? source.subtask.id : forEach?.of;
  const missing = forEach && !source ? [{ of: forEach.of, label: t("For each item of a list that is gone") }] : [];
  const choices: Choice[] = [{ label: t("Once") }, ...missing, ...sourcesFor(plan, subtask)];
  if (choices.length === 1) return null;

  const choose = (of: string | undefined) =>
    editor.perform(async () => {
      const chosen = of === undefined ? null : { of, columns: forEach?.columns ?? [] };
      await editor.edit(reviseSubtask(subtask.id, { forEach: chosen }));
      // The field is further up for a subtask that has items, so the focus has to follow it.
      await focusField("[data-control=item-source]");
    });
  return (
    <div className="flex items-center justify-between gap-3">
      <label htmlFor={id} className="caption shrink-0">
        {tc("how often", "Runs")}
      </label>
      <select
        id={id}
        data-control="item-source"
        className={`field min-h-7 min-w-0 truncate py-0 ${forEach ? "" : "w-28"}`}
        value={choices.findIndex(({ of }) => of === current)}
        onChange={({ target }) => choose(choices[target.selectedIndex]?.of)}
      >
        {[...choices.entries()].map(([index, { label }]) => (
          <option key={index} value={index}>
            {label}
          </option>
        ))}
      </select>
    </div>
  );
}
