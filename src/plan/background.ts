import * as z from "zod";
import { msg } from "../base/messages";

/** A document that the user attached, stored as extracted text. */
export const documentSchema = z.object({ name: z.string(), text: z.string() });
export type AttachedDocument = z.output<typeof documentSchema>;

/** A passage from a document or an earlier plan that was retrieved and shown to the planner with the goal. */
export const recalledPassageSchema = z.object({
  from: z.enum(["document", "plan"]),
  title: z.string(),
  text: z.string(),
});
export type RecalledPassage = z.output<typeof recalledPassageSchema>;

export interface Background {
  documents: AttachedDocument[];
  recalled: RecalledPassage[];
}

/** Separates the pages in a PDF's extracted text. */
export const PAGE_BREAK = "\f";

// Text that a printer or a scanning app adds to a page that is otherwise only an image.
const PAGE_NUMBER = /^[-–— ]*(?:page )?\d{1,5}(?: ?(?:of|\/) ?\d{1,5})?[-–— ]*$/im;
const STAMP = /^scanned (?:with|by) \w+(?: \w+)?$/im;

export function hasText(page: string): boolean {
  return /[\p{L}\p{N}]/u.test(page.replace(PAGE_NUMBER, "").replace(STAMP, ""));
}

/** The 1-based numbers of a PDF's pages that have no text, such as scanned pages. */
export function pagesWithoutText({ text }: AttachedDocument): number[] {
  const pages = text.split(PAGE_BREAK);
  return pages.length === 1 ? [] : pages.flatMap((page, index) => (hasText(page) ? [] : index + 1));
}

/** For example "pages 2 to 39 and 41". Undefined if every page has text. */
export function namePagesWithoutText(document: AttachedDocument): string | undefined {
  const pages = pagesWithoutText(document);
  if (pages.length === 0) return undefined;
  const firsts = pages.filter((page, index) => pages[index - 1] !== page - 1);
  const lasts = pages.filter((page, index) => pages[index + 1] !== page + 1);
  const ranges = firsts.map((first, index) => {
    const last = lasts[index] ?? first;
    return first === last ? `${first}` : msg("{first} to {last}", { first, last });
  });
  return msg("{count, plural, one {page} other {pages}} {ranges}", { count: pages.length, ranges });
}
