import { memo } from "../../base/memo";
import { count, excerpt } from "../../base/text";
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
    pages > 1 && count(pages, "page"),
    count(text.length, "character"),
    table &&
      `a table of ${count(table.rows.length, "row")} and ${count(table.columns.length, "column")}: ${JSON.stringify(columns)}`,
    blank && `no text could be read from ${blank}, as happens with scans, so what is there is unknown`,
  ];
  return `${JSON.stringify(excerpt(name, 120))}: ${facts.filter(Boolean).join("; ")}`;
});

/** A section of a prompt, or nothing for a plan without documents. */
export function documentsSection(documents: readonly AttachedDocument[] = []): string | undefined {
  if (documents.length === 0) return undefined;
  return ["# Attached documents", ...documents.map((document) => `- ${describeDocument(document)}`)].join("\n");
}
