import { english } from "../../base/format-message";
import { memo } from "../../base/memo";
import { excerpt } from "../../base/text";
import { tableIn } from "../../formats/rows/tables";
import { type AttachedDocument, namePagesWithoutText, PAGE_BREAK } from "../../plan/background";
import type { PromptSection } from "./prompt-section";

const MAX_COLUMNS = 60;

/** A document as a model reads it. The pages of a PDF are numbered, so that the model can cite them. */
export const wholeDocument = memo(({ name, text }: AttachedDocument): PromptSection => {
  const pages = text.split(PAGE_BREAK);
  const numbered = pages.flatMap((page, index) => (page.trim() ? `[Page ${index + 1}]\n${page}` : []));
  return { tag: "document", title: name, text: pages.length > 1 ? numbered.join("\n\n") : text };
});

/** One line on a document's kind and size, which excerpts would not show. */
export const describeDocument = memo((document: AttachedDocument): string => {
  const { name, text } = document;
  const pages = text.split(PAGE_BREAK).length;
  const table = pages === 1 ? tableIn(name, text) : undefined;
  const columns = table?.columns.slice(0, MAX_COLUMNS).map((column) => excerpt(column, 60));
  const blank = namePagesWithoutText(document);
  const facts = [
    pages > 1 && english("{count, plural, one {# page} other {# pages}}", { count: pages }),
    english("{count, plural, one {# character} other {# characters}}", { count: text.length }),
    table &&
      english(
        "a table of {rows, plural, one {# row} other {# rows}} and {width, plural, one {# column} other {# columns}}: {names}",
        { rows: table.rows.length, width: table.columns.length, names: JSON.stringify(columns) },
      ),
    blank && `no text could be read from ${blank}, as happens with scans, so what is there is unknown`,
  ];
  return `${JSON.stringify(excerpt(name, 120))}: ${facts.filter(Boolean).join("; ")}`;
});

/** A section of a prompt, or nothing for a plan without documents. */
export function documentsSection(documents: readonly AttachedDocument[] = []): string | undefined {
  if (documents.length === 0) return undefined;
  return ["# Attached documents", ...documents.map((document) => `- ${describeDocument(document)}`)].join("\n");
}
