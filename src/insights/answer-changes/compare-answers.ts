import { markdownBlocks } from "../../formats/rows/markdown-blocks";
import type { Rows } from "../../formats/rows/rows";
import { align, barePair, kindOfPair, type Pair } from "./align";
import { compareTables, type TableChanges } from "./compare-tables";

export interface SectionChanges {
  /** Empty for the text before the first heading. */
  heading: string;
  kind: ReturnType<typeof kindOfPair>;
  passages: Pair<string>[];
  tables: TableChanges[];
  /** The section has moved, or its passages or rows are in another order. */
  reordered: boolean;
}

interface Section {
  heading: string;
  passages: string[];
  tables: Rows[];
}

/** A longer paragraph is compared sentence by sentence, which keeps each word diff quick. */
const MAX_PASSAGE = 2000;
const SENTENCE = /.{1,1000}?(?:[.!?] +|[。！？]|$)|.{1,1000}/gsu;

/** The sections in which two Markdown texts differ. */
export function compareAnswers(before: string, after: string): SectionChanges[] {
  const keys: ((section: Section) => string)[] = [
    ({ heading }) => heading || " ",
    ({ heading }) => withoutFigures(heading),
    // A section that was renamed is recognised by what it holds.
    ({ tables }) => tables[0]?.columns.join("|") ?? "",
    ({ passages }) => openingOf(passages[0] ?? ""),
  ];
  return align(sectionsIn(before), sectionsIn(after), { keys, byPlace: false })
    .map(compareSections)
    .filter(
      ({ passages, tables, reordered, kind }) => passages.length + tables.length > 0 || reordered || kind !== "changed",
    );
}

function sectionsIn(text: string): Section[] {
  let section: Section = { heading: "", passages: [], tables: [] };
  const sections = [section];
  for (const block of markdownBlocks(text)) {
    if (block.kind === "heading") {
      section = { heading: block.text, passages: [], tables: [] };
      sections.push(section);
    } else if (block.kind === "table") section.tables.push(block.table);
    else if (block.text.length <= MAX_PASSAGE) section.passages.push(block.text);
    else for (const [sentence] of block.text.matchAll(SENTENCE)) section.passages.push(sentence);
  }
  return sections;
}

function compareSections(pair: Pair<Section> & { moved?: boolean }): SectionChanges {
  const { before, after, moved } = pair;
  const renamed = before && after && before.heading !== after.heading;
  const passages = align(before?.passages ?? [], after?.passages ?? [], {
    keys: [(text) => text, withoutFigures, openingOf],
    byPlace: true,
  });
  const tables = align(before?.tables ?? [], after?.tables ?? [], {
    keys: [({ columns }) => columns.join("|")],
    byPlace: true,
  }).map(compareTables);
  return {
    heading: (after ?? before)?.heading ?? "",
    kind: kindOfPair(pair),
    passages: [
      ...(renamed ? [{ before: before.heading, after: after.heading }] : []),
      ...passages.filter((passage) => passage.before !== passage.after).map(barePair),
    ],
    tables: tables
      .filter(({ rows, addedColumns, removedColumns }) => rows.length + addedColumns.length + removedColumns.length > 0)
      .map(({ reordered: _, ...table }) => table),
    reordered: moved || passages.some((passage) => passage.moved) || tables.some((table) => table.reordered),
  };
}

function openingOf(text: string): string {
  return withoutFigures(text).slice(0, 20);
}

/** Figures are what changes most from one run to the next, so a text is recognised by its letters. */
function withoutFigures(text: string): string {
  return text.toLowerCase().replace(/\P{L}+/gu, "");
}
