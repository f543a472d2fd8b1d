import { t, translate } from "../base/i18n";
import { writeRows } from "../formats/csv-table";
import { writeWorkbook } from "../formats/office/write-workbook";
import type { TextTable } from "../formats/rows/markdown-tables";

/** Such as -5, +3.5% or a lone dash. It starts like a formula, but can only be read as itself. */
const SIGNED_NUMBER = /^(?:[-+]\p{Sc}?\d[\d,.]* ?[%\p{Sc}]?|-)$/u;

export function csvFile({ rows }: TextTable): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(writeRows(rows, (cell) => SIGNED_NUMBER.test(cell)));
}

/** A sheet for each table. What the tables lack goes with them, on a last sheet. */
export function excelFile(tables: readonly TextTable[], caveats: readonly string[]): Uint8Array<ArrayBuffer> {
  const name = t("Caveats");
  const listed = { name, rows: [name, ...caveats.map(translate)].map((text) => [text]) };
  return writeWorkbook(caveats.length > 0 ? [...tables, listed] : tables);
}
