import Papa from "papaparse";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { MAX_DOCUMENT_BYTES, TOO_MUCH_TEXT } from "../../plan/documents";
import { type CellContext, cellText, numberFormatsIn, stringIn } from "./cell-text";
import { type OfficePackage, targetOfType } from "./office-package";
import { type Merge, parseAddress, type SheetRow, tableOfSheet } from "./sheet-table";
import { child, childrenNamed, type XmlElement } from "./xml";

/** Each visible sheet that is not empty, as CSV text. */
export function sheetsOf(file: OfficePackage, path: string, workbook: XmlElement): { name: string; text: string }[] {
  const related = file.relationshipsOf(path);
  const strings: string[] = [];
  file.read(targetOfType(related, "sharedStrings"), new Map([["si", (item) => strings.push(stringIn(item))]]));
  const context = {
    strings,
    formats: numberFormatsIn(file.read(targetOfType(related, "styles"))),
    from1904: /^(?:1|true)$/.test(child(workbook, "workbookPr")?.attributes.date1904 ?? ""),
  };
  let room = MAX_DOCUMENT_BYTES;
  return childrenNamed(child(workbook, "sheets"), "sheet").flatMap(({ attributes: { id, name = "", state } }) => {
    if (state === "hidden" || state === "veryHidden") return [];
    const { rows, merges } = readSheet(file, related.find((other) => other.id === id)?.target, context);
    const text = Papa.unparse(tableOfSheet(rows, merges), { newline: "\n" });
    room -= text.length;
    if (room < 0) throw new Refusal(TOO_MUCH_TEXT);
    return text ? [{ name, text }] : [];
  });
}

/** Excel lists these under Unhide. The "veryHidden" ones belong to add-ins, and a user has never seen them. */
export function hiddenSheetsOf(workbook: XmlElement): string[] {
  return childrenNamed(child(workbook, "sheets"), "sheet").flatMap(({ attributes: { name = "", state } }) =>
    state === "hidden" ? name : [],
  );
}

function readSheet(file: OfficePackage, path: string | undefined, context: CellContext) {
  const rows: SheetRow[] = [];
  let number = 0;
  let size = 0;
  const readRow = (row: XmlElement) => {
    // Addresses are optional. A row or cell without one follows the one before it.
    number = Number(row.attributes.r ?? number + 1);
    const cells = new Map<number, string>();
    let column = 0;
    for (const cell of childrenNamed(row, "c")) {
      column = cell.attributes.r ? parseAddress(cell.attributes.r).column : column + 1;
      const text = cellText(cell, context).trim();
      if (text) cells.set(column, text);
      size += text.length;
    }
    if (size > MAX_DOCUMENT_BYTES) throw new Refusal(TOO_MUCH_TEXT);
    if (cells.size > 0) rows.push({ number, cells });
  };
  const sheet = file.read(path, new Map([["row", readRow]]));
  if (!sheet) throw new Error(msg("a sheet is missing"));
  const merges = childrenNamed(child(sheet, "mergeCells"), "mergeCell").map(({ attributes: { ref = "" } }): Merge => {
    const [from = "", to = from] = ref.split(":");
    return { from: parseAddress(from), to: parseAddress(to) };
  });
  return { rows, merges };
}
