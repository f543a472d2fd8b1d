import { useMemo, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { formatTime } from "../../../base/format";
import { t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { quote } from "../../../base/text";
import { previousAnswerOf } from "../../../engine/status/previous-answer";
import { plainText } from "../../../formats/rows/markdown-cells";
import { kindOfPair, type Pair } from "../../../insights/answer-changes/align";
import { compareAnswers, type SectionChanges } from "../../../insights/answer-changes/compare-answers";
import type { TableChanges } from "../../../insights/answer-changes/compare-tables";
import { describeChanges, describeSection } from "../../../insights/answer-changes/describe-changes";
import type { PreviousAnswer } from "../../../plan/previous-answer";
import { useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Disclosure } from "../../kit/Disclosure";
import { WordDiff } from "../../kit/WordDiff";

/** How many passages and rows are drawn at a time. Each has a word diff, so drawing thousands would stall the page. */
const PAGE_SIZE = 50;

const ROW_CHANGES = { added: t("Added"), removed: t("Removed"), changed: t("Changed") };

/** What changed since the answer that this one replaced, if there was one. */
export function AnswerChanges({ answer }: { answer: string }) {
  const previous = useView(useShallow(({ state }) => previousAnswerOf(state)));
  return previous ? <Comparison previous={previous} answer={answer} /> : null;
}

function Comparison({ previous: { text, finishedAt }, answer }: { previous: PreviousAnswer; answer: string }) {
  const sections = useMemo(() => compareAnswers(text, answer), [text, answer]);
  const summary = useMemo(() => describeChanges(sections), [sections]);
  const time = formatTime(finishedAt);
  return (
    <section aria-label={t("What changed")} className="border-b print:hidden">
      <div className="mx-auto max-w-3xl px-6 py-1.5 text-xs">
        {sections.length === 0 ? (
          <p className="caption py-1.5">
            {time ? t("Nothing changed since {time}", { time }) : t("Nothing changed since the previous answer")}
          </p>
        ) : (
          <Disclosure
            title={time ? t("What changed since {time}", { time }) : t("What changed since the previous answer")}
          >
            <p className="text-muted">{summary}</p>
            <SectionList sections={sections} />
          </Disclosure>
        )}
      </div>
    </section>
  );
}

function sizeOf({ passages, tables }: SectionChanges): number {
  return tables.reduce((size, { rows }) => size + rows.length, passages.length) || 1;
}

function SectionList({ sections }: { sections: readonly SectionChanges[] }) {
  const [limit, setLimit] = useState(PAGE_SIZE);
  let total = 0;
  const shown = sections.map((section) => {
    const start = total;
    total += sizeOf(section);
    return start < limit && <Section key={start} section={section} limit={limit - start} />;
  });
  return (
    <div className="flex flex-col gap-4 pb-3 text-[13px]">
      {shown}
      {total > PAGE_SIZE && (
        // It stays after the last page, so that the focus is not lost.
        <Button small className="self-start" onClick={() => setLimit(limit < total ? limit + PAGE_SIZE : PAGE_SIZE)}>
          {limit < total ? t("Show more ({count, number} left)", { count: total - limit }) : t("Show fewer")}
        </Button>
      )}
    </div>
  );
}

function Section({ section, limit }: { section: SectionChanges; limit: number }) {
  const { heading, passages, tables } = section;
  let left = limit - passages.length;
  return (
    <div className="flex flex-col gap-1.5">
      {heading && (
        <h3 dir="auto" className="font-semibold wrap-anywhere">
          {heading} <span className="text-xs font-normal text-muted">{describeSection(section)}</span>
        </h3>
      )}
      {passages.slice(0, limit).map(({ before = "", after = "" }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: passages have no ids, and are never reordered.
        <p key={index} dir="auto" className="whitespace-pre-wrap wrap-anywhere">
          <Change before={plainText(before)} after={plainText(after)} />
        </p>
      ))}
      {tables.map((table, index) => {
        const room = left;
        left -= table.rows.length;
        // biome-ignore lint/suspicious/noArrayIndexKey: as above.
        return room >= 0 && <Table key={index} table={table} limit={room} />;
      })}
    </div>
  );
}

function Change({ before = "", after = "" }: Pair<string>) {
  return before === after ? after : <WordDiff before={before} after={after} />;
}

function Table({ table, limit }: { table: TableChanges; limit: number }) {
  const { columns, addedColumns, removedColumns } = table;
  const rows = table.rows.slice(0, limit);
  return (
    <>
      {addedColumns.length > 0 && <p>{t("Columns added: {names}.", { names: atMost(addedColumns.map(quote), 10) })}</p>}
      {removedColumns.length > 0 && (
        <p>{t("Columns removed: {names}.", { names: atMost(removedColumns.map(quote), 10) })}</p>
      )}
      {rows.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus.
        <div tabIndex={0} className="scroll-shadows overflow-x-auto">
          <table className="w-full text-left text-xs tabular-nums [&_:is(td,th)]:border-b [&_:is(td,th)]:py-1 [&_:is(td,th)]:pr-3 [&_:is(td,th)]:align-top">
            <thead>
              <tr>
                {[t("Row"), ...columns].map((column, index) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: two columns may have the same name.
                  <th key={index} className="font-semibold">
                    {column}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: rows have no ids, and are never reordered.
                <tr key={index}>
                  <td className="text-muted">{ROW_CHANGES[kindOfPair(row)]}</td>
                  {columns.map((_, column) => (
                    // biome-ignore lint/suspicious/noArrayIndexKey: as above.
                    <td key={column} dir="auto">
                      <Change before={row.before?.[column]} after={row.after?.[column]} />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </>
  );
}
