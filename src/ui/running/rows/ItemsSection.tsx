import { FlaskConical, Maximize2 } from "lucide-react";
import { useState } from "react";
import { formatDollars } from "../../../base/format";
import { t, translate } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { itemSourceProblem, labelColumnOf } from "../../../engine/status/item-list";
import { finishedTrial } from "../../../engine/status/progress";
import { hasFailed } from "../../../engine/status/subtask-status";
import { tokensIn } from "../../../llm/prompt";
import { reviseSubtask } from "../../../plan/edits";
import { type ForEach, TRIAL_ITEMS } from "../../../plan/for-each";
import { type Subtask, shownTitleOf } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { Button, IconButton } from "../../kit/Button";
import { Modal } from "../../kit/Modal";
import { Notice } from "../../kit/Notice";
import { SaveTable } from "../../kit/SaveTable";
import { ListField, Section } from "../../views/inspector/fields";
import { type Grid, gridOf, savedTableOf, summaryOf } from "./grid-rows";
import { ItemDetails } from "./ItemDetails";
import { ItemGrid } from "./ItemGrid";
import { ItemSourceField } from "./ItemSourceField";
import { mayTryItems, tryItems } from "./item-commands";

interface Props {
  state: PlanState;
  subtask: Subtask;
}

/** A `forEach` subtask's source and columns, and the grid of its items. */
export function ItemsSection({ state, subtask, forEach }: Props & { forEach: ForEach }) {
  const editor = useEditor();
  const grid = gridOf(state, subtask);
  // A failed subtask already shows its reason.
  const problem = !hasFailed(subtask) && itemSourceProblem(state.plan, subtask);
  const price = priceOfTheRest(state, subtask);
  return (
    <Section>
      <ItemSourceField plan={state.plan} subtask={subtask} />
      {problem && <Notice tone="error">{translate(problem)}</Notice>}
      <ListField
        commitsOnBlur
        label={t("New columns")}
        placeholder={t("The columns to fill in, one on each line")}
        value={forEach.columns}
        edit={(columns) => reviseSubtask(subtask.id, { forEach: { ...forEach, columns: columns ?? [] } })}
      />
      {!problem && mayTryItems(state, subtask) && (
        <Button
          small
          icon={FlaskConical}
          className="self-start"
          onClick={() => editor.perform(() => tryItems(editor, subtask.id))}
        >
          {t("Try the first {count}", { count: TRIAL_ITEMS })}
        </Button>
      )}
      {price && <p className="text-xs text-muted">{price}</p>}
      {grid && <Items state={state} subtask={subtask} grid={grid} />}
    </Section>
  );
}

/** After a trial, what the other items would cost at its rate. */
function priceOfTheRest(state: PlanState, { id }: Subtask): string | undefined {
  const trial = finishedTrial(state);
  const { usage, startedAt = "" } = state.executions.get(id) ?? {};
  const records = [...(trial ? (state.items.get(id)?.records.values() ?? []) : [])];
  const tried = records.filter(({ execution }) => execution && execution.startedAt >= startedAt).length;
  if (trial?.subtask.id !== id || !usage || tried === 0) return undefined;
  const { noun, total, done } = trial.progress;
  const atThatRate = (amount: number) => Number(((amount / tried) * (total - done)).toPrecision(2));
  const price = usage.cost
    ? formatDollars(atThatRate(usage.cost))
    : t("{count, plural, one {# token} other {# tokens}}", { count: atThatRate(tokensIn(usage)) });
  const count = total - done;
  return noun === "row"
    ? t("At this rate, the other {count, plural, one {# row} other {# rows}} will take about {price}.", {
        count,
        price,
      })
    : t("At this rate, the other {count, plural, one {# item} other {# items}} will take about {price}.", {
        count,
        price,
      });
}

function Items({ state, subtask, grid }: Props & { grid: Grid }) {
  const [selected, setSelected] = useState<number>();
  const [isExpanded, setExpanded] = useState(false);
  const { list, header, rows } = grid;
  const all = [...header.keys()];
  const summary = summaryOf(state, subtask, grid);
  const row = rows[selected ?? -1];
  const details = row && <ItemDetails state={state} subtask={subtask} grid={grid} row={row} />;
  const shared = { grid, selected, onSelect: setSelected };
  return (
    <>
      <div className="-my-1 flex items-center">
        <h3 className="caption mr-auto tabular-nums">{summary}</h3>
        <SaveTable {...savedTableOf(state, subtask, grid)} />
        <IconButton
          icon={Maximize2}
          label={t("Show all columns")}
          className="-mr-1.5 size-7!"
          onClick={() => setExpanded(true)}
        />
      </div>
      <ItemGrid
        {...shared}
        columns={[labelColumnOf(list), ...all.slice(list.sourceColumns.length)]}
        className="max-h-64 [--cell-width:6.5rem]"
      />
      {isExpanded ? (
        <Modal wide title={shownTitleOf(subtask)} description={summary} onClose={() => setExpanded(false)}>
          <div className={`grid grid-cols-1 gap-4 ${details ? "lg:grid-cols-[minmax(0,1fr)_20rem]" : ""}`}>
            <ItemGrid {...shared} columns={all} className="max-h-[62dvh] [--cell-width:26rem]" />
            {details}
          </div>
        </Modal>
      ) : (
        details
      )}
    </>
  );
}
