import { decodeText } from "../base/decode-text";
import { t } from "../base/i18n";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import type { AttachedDocument } from "../plan/background";
import { TOO_MUCH_TEXT } from "../plan/documents";
import { LIMITS } from "../plan/limits";
import { cleanText } from "./clean-text";
import type { OnWarning } from "./office/read-office";
import { type LoadPdfJs, type OnPage, pdfText } from "./pdf-text";

const WORD_OR_EXCEL = /\.(?:doc|xls)[xm]$/i;
const UNREAD_FORMATS = [
  [/\.(?:doc|rtf|odt|pages)$/i, msg("Planvas does not read this format. Save it as Word (.docx) first.")],
  [/\.(?:xlsb?|ods|numbers)$/i, msg("Planvas does not read this format. Save it as Excel (.xlsx) first.")],
  [/\.(?:pptx?|odp)$/i, msg("Planvas does not read slides. Save them as PDF first.")],
] as const;
const ZIP = "PK\x03\x04";
/** How .doc and .xls files start, and also a .docx or .xlsx that has a password. */
const COMPOUND_FILE = "\xd0\xcf\x11\xe0";

export function checkDocumentSize(bytes: number): void {
  if (bytes > LIMITS.documentBytes)
    throw new Refusal(msg("It is larger than 32 MB, the limit for a document. Attach a part of it."));
}

/**
 * The single entry point for reading documents. A file is one document, except that a workbook is one for each sheet.
 * Throws a `Refusal` if no text can be extracted.
 */
export async function readDocuments(
  name: string,
  bytes: Uint8Array,
  loadPdfJs: LoadPdfJs,
  onPage?: OnPage,
  onWarning?: OnWarning,
): Promise<AttachedDocument[]> {
  if (bytes.length === 0) throw new Refusal(msg("It is empty."));
  const start = String.fromCharCode(...bytes.subarray(0, 5));
  const advice = UNREAD_FORMATS.find(([pattern]) => pattern.test(name))?.[1];
  if (advice) throw new Refusal(advice);
  if (start.startsWith(COMPOUND_FILE)) {
    throw new Refusal(
      msg("It is encrypted, or in an old Office format. Save a copy as .docx or .xlsx, without a password, first."),
    );
  }
  if (WORD_OR_EXCEL.test(name) || start.startsWith(ZIP)) {
    return (await import("./office/read-office")).readOffice(name, bytes, onWarning);
  }
  if (!/\.pdf$/i.test(name) && start !== "%PDF-") return [{ name, text: plainText(bytes).trimEnd() }];
  // Not trimmed: trailing page breaks are the only sign of scanned pages at the end.
  const { text, cut } = await pdfText(bytes, loadPdfJs, onPage);
  if (cut) throw new Refusal(TOO_MUCH_TEXT);
  return [{ name, text }];
}

export function readingStatus(name: string, page: number, pages: number): string {
  return t("Reading page {page, number} of {pages, number} in {name}", { page, pages, name });
}

function plainText(bytes: Uint8Array): string {
  const text = cleanText(decodeText(bytes));
  if (text.includes("\0")) throw new Refusal(msg("It is a binary file, not text, PDF, Word or Excel."));
  if (text.trim() === "") throw new Refusal(msg("It is empty."));
  return text;
}
