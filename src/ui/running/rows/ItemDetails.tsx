import { RotateCcw } from "lucide-react";
import { joinTranslated, t, translate } from "../../../base/i18n";
import { unavailableToolText } from "../../../engine/executors/model/recorded-caveats";
import { itemTask } from "../../../engine/executors/rows/item-prompt";
import { callsOfItem } from "../../../engine/journal/items/items";
import { currentOutcomeRecord } from "../../../engine/journal/outcome-history";
import { NEW_EXECUTION, type PlanState } from "../../../engine/journal/state";
import { itemLabel } from "../../../engine/status/item-list";
import type { Subtask } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Disclosure } from "../../kit/Disclosure";
import { Notice } from "../../kit/Notice";
import { EarlierTries, Passage } from "../../views/inspector/CallDetails";
import { SourceList } from "../tool-calls/Sources";
import { CallList } from "../tool-calls/ToolCalls";
import type { Grid, GridRow } from "./grid-rows";
import { mayRetryItem, retryItem } from "./item-commands";

interface ItemDetailsProps {
  state: PlanState;
  subtask: Subtask;
  grid: Grid;
  row: GridRow;
}

/** One item in full: its cells, why it failed, what it read and what it was asked. */
export function ItemDetails(props: ItemDetailsProps) {
  const editor = useEditor();
  const { state, subtask, grid, row } = props;
  const { record = {}, item, cells } = row;
  const { reason, caveats = [], sources = [] } = record;
  const { setbacks } = record.execution ?? NEW_EXECUTION;
  const calls = callsOfItem(record);
  const label = translate(itemLabel(grid.list, item));
  return (
    <section aria-label={label} className="flex min-w-0 flex-col gap-2">
      <div className="flex min-h-7 items-center gap-2">
        <h3 dir="auto" className="mr-auto truncate font-medium">
          {label}
        </h3>
        {mayRetryItem(state, subtask, item) && (
          <Button small icon={RotateCcw} onClick={() => editor.perform(() => retryItem(editor, subtask.id, item))}>
            {grid.list.noun === "row" ? t("Retry this row") : t("Retry this item")}
          </Button>
        )}
      </div>
      {reason && <Notice tone="error">{translate(reason)}</Notice>}
      {caveats.length > 0 && <Notice tone="warning">{joinTranslated(caveats)}</Notice>}
      <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-3 gap-y-1 text-xs">
        {[...grid.header.entries()].map(([column, name]) => (
          <div key={column} dir="auto" className="contents wrap-anywhere">
            <dt className="text-muted">{name}</dt>
            <dd className="whitespace-pre-wrap">{cells[column]}</dd>
          </div>
        ))}
      </dl>
      {calls.length > 0 && <CallList calls={calls} />}
      <div>
        {sources.length > 0 && (
          <Disclosure title={t("Sources read")} hint={`${sources.length}`}>
            <div className="prose text-xs">
              <SourceList label={t("Sources read")} sources={sources} />
            </div>
          </Disclosure>
        )}
        <Disclosure title={t("Prompt")}>
          <Prompt {...props} />
        </Disclosure>
        <EarlierTries setbacks={setbacks} />
      </div>
    </section>
  );
}

/** Made again instead of stored, since 10,000 prompts would repeat the same material. The item's key covers all of it. */
function Prompt({
  state: { plan, redos, outcomes },
  subtask,
  grid: { list },
  row: { item, record },
}: ItemDetailsProps) {
  const { startedAt, notes = [] } = record?.execution ?? {};
  const now = startedAt ? Date.parse(startedAt) : Date.now();
  const { tools = [] } = subtask;
  const lacking = tools.filter((name) => record?.caveats?.includes(unavailableToolText(name)));
  const redo = redos.get(subtask.id) ?? currentOutcomeRecord(outcomes, subtask)?.feedback;
  const task = itemTask({ plan, subtask, list, item, now, lacking, redo });
  const { messages } = task.prompt(task.material, [], tools.length > lacking.length ? "open" : undefined);
  return (
    <>
      {notes.length > 0 && (
        <p className="text-xs text-muted">
          {t("The material was too long for the model, so it got the notes below instead.")}
        </p>
      )}
      {messages.map(({ role, content }) => (
        <Passage key={role} heading={role} text={content} />
      ))}
      {notes.map(({ key, title, text }) => (
        <Passage key={key} heading={t("Notes on {title}", { title })} text={text} />
      ))}
    </>
  );
}
