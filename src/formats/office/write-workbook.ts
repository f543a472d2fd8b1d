import { escapeUTF8 } from "entities/escape";
import { strToU8, zipSync } from "fflate";
import { t } from "../../base/i18n";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { singleLine } from "../../base/text";
import { displayWidth, widestOf } from "../rows/column-widths";
import type { TextTable } from "../rows/markdown-tables";
import { columnLetters } from "./sheet-table";
import { type TypedCell, typedCells } from "./typed-cells";
import { xmlSafe } from "./xml-text";

// The XML is written here because write-excel-file zips in a worker made from a blob, which the content policy forbids.

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml";

const EXCEL_LIMITS = { cellLength: 32_767, sheetName: 31, columns: 16_384, rows: 1_048_576, rowHeight: 409 };
/** In characters. Longer text wraps. */
const COLUMN_WIDTH = { least: 8, most: 60 };
/** In points. */
const LINE_HEIGHT = 15;
/** With no format, LibreOffice shows some as 1 and 0. */
const BOOLEAN_FORMAT = '"TRUE";"TRUE";"FALSE"';
const FIRST_CUSTOM_FORMAT = 164;

/** An .xlsx file with a sheet for each table. It has no formulas: a cell is a number, a date or text. */
export function writeWorkbook(tables: readonly TextTable[]): Uint8Array<ArrayBuffer> {
  const styles = new Styles();
  const sheets = tables.map(({ rows }, index) => ({
    path: `worksheets/sheet${index + 1}.xml`,
    type: "worksheet",
    xml: sheetXml(rows, styles),
  }));
  const entries = sheetNames(tables).map(
    (name, index) => `<sheet name="${escapeUTF8(name)}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  );
  const parts = [...sheets, { path: "styles.xml", type: "styles", xml: styles.xml() }];
  const overrides = [{ path: "workbook.xml", type: "sheet.main" }, ...parts].map(
    ({ path, type }) => `<Override PartName="/xl/${path}" ContentType="${MEDIA_TYPE}.${type}+xml"/>`,
  );
  const files = {
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${overrides.join("")}</Types>`,
    "_rels/.rels": relationshipsXml([{ path: "xl/workbook.xml", type: "officeDocument" }]),
    "xl/workbook.xml": `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets>${entries.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationshipsXml(parts),
    ...Object.fromEntries(parts.map(({ path, xml }) => [`xl/${path}`, xml])),
  };
  const declared = (xml: string) => strToU8(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${xml}`);
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, declared(xml)])), { level: 3 });
}

function relationshipsXml(parts: readonly { path: string; type: string }[]): string {
  const items = parts.map(
    ({ path, type }, index) => `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items.join("")}</Relationships>`;
}

/** Excel refuses a file whose sheet names are long, have certain marks, or differ only in case. */
function sheetNames(tables: readonly TextTable[]): string[] {
  const taken = new Set(["history"]);
  return tables.map(({ name = "" }, index) => {
    const wanted = singleLine(name.replace(/[\\/?*[\]:]/g, " "));
    for (let number = 1; ; number++) {
      const suffix = number > 1 ? ` (${number})` : "";
      const cut = xmlSafe(wanted.slice(0, EXCEL_LIMITS.sheetName - suffix.length)).replace(
        /^[\s']+|[\s'\ufffd]+$/g,
        "",
      );
      const candidate = (cut || t("Table {number}", { number: index + 1 })) + suffix;
      if (taken.has(candidate.toLowerCase())) continue;
      taken.add(candidate.toLowerCase());
      return candidate;
    }
  });
}

function sheetXml([header = [], ...body]: TextTable["rows"], styles: Styles): string {
  if (header.length > EXCEL_LIMITS.columns || body.length >= EXCEL_LIMITS.rows)
    throw new Refusal(msg("The table has more rows or columns than a sheet can hold. Save it as CSV."));
  const columns = header.map((name, index) => {
    const texts = body.map((row) => row[index] ?? "");
    // The header is bold, and has a filter button.
    const width = Math.max(COLUMN_WIDTH.least, widestOf([name]) + 4, widestOf(texts) + 2);
    return { letters: columnLetters(index + 1), name, texts, typed: typedCells(name, texts), width };
  });
  const rows = [
    columns.map(({ letters, name }) => textCell(`${letters}1`, name, Styles.HEADER)),
    ...body.map((_, row) =>
      columns.map(({ letters, texts, typed, width }) =>
        cellXml(`${letters}${row + 2}`, texts[row] ?? "", typed[row], width > COLUMN_WIDTH.most, styles),
      ),
    ),
  ].map((cells, index) => `<row r="${index + 1}"${heightOf(body[index - 1] ?? header)}>${cells.join("")}</row>`);
  const widths = columns.map(
    ({ width }, index) =>
      `<col min="${index + 1}" max="${index + 1}" width="${Math.min(width, COLUMN_WIDTH.most)}" customWidth="1"/>`,
  );
  const range = `A1:${columnLetters(columns.length)}${rows.length}`;
  return [
    `<worksheet xmlns="${MAIN}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><dimension ref="${range}"/>`,
    '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>',
    `<cols>${widths.join("")}</cols><sheetData>${rows.join("")}</sheetData><autoFilter ref="${range}"/>`,
    '<pageSetup orientation="landscape" fitToHeight="0"/>',
    // Otherwise Excel flags each id and offers to turn it into a number.
    `<ignoredErrors><ignoredError sqref="${range}" numberStoredAsText="1"/></ignoredErrors></worksheet>`,
  ].join("");
}

/** An estimate, as an attribute, for programs that do not fit a row to its wrapped text when they open a file. */
function heightOf(cells: readonly string[]): string {
  const linesOf = (text: string) =>
    text.split("\n").reduce((sum, line) => sum + (Math.ceil(displayWidth(line) / (COLUMN_WIDTH.most - 2)) || 1), 0);
  const lines = cells.reduce((most, text) => Math.max(most, linesOf(text)), 1);
  return lines > 1 ? ` ht="${Math.min(lines * LINE_HEIGHT, EXCEL_LIMITS.rowHeight)}"` : "";
}

function cellXml(address: string, text: string, typed: TypedCell | undefined, wraps: boolean, styles: Styles): string {
  if (typed) return `<c r="${address}" s="${styles.forNumber(typed.format)}"><v>${typed.value}</v></c>`;
  if (text === "TRUE" || text === "FALSE")
    return `<c r="${address}" s="${styles.forNumber(BOOLEAN_FORMAT)}" t="b"><v>${Number(text === "TRUE")}</v></c>`;
  // The quote prefix keeps such text from becoming a formula or a number when the user edits the cell.
  const style = styles.forText({ wraps: wraps || text.includes("\n"), quoted: /^[-=+@\d]/.test(text) });
  return text && textCell(address, text, style);
}

function textCell(address: string, text: string, style: number): string {
  if (text.length > EXCEL_LIMITS.cellLength) {
    throw new Refusal(
      msg("Cell {address} has more than {count, number} characters, which is Excel's limit. Save the table as CSV.", {
        address,
        count: EXCEL_LIMITS.cellLength,
      }),
    );
  }
  // Excel would read `_x0041_` as an escaped "A".
  const literal = escapeUTF8(xmlSafe(text)).replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_");
  return `<c r="${address}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${literal}</t></is></c>`;
}

/** Collects the cell styles that the sheets use. A cell names its style by index. */
class Styles {
  static readonly HEADER = 1;
  private readonly formats = new Map<string, number>();
  private readonly styles = new Map([
    ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>', 0],
    [
      '<xf numFmtId="0" fontId="1" fillId="2" borderId="0" xfId="0" applyFont="1" applyFill="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>',
      Styles.HEADER,
    ],
  ]);

  forNumber(format?: string): number {
    return this.add(format ? FIRST_CUSTOM_FORMAT + indexIn(this.formats, format) : 0, false, false);
  }

  forText({ wraps, quoted }: { wraps: boolean; quoted: boolean }): number {
    return this.add(0, wraps, quoted);
  }

  xml(): string {
    const formats = [...this.formats].map(
      ([code, index]) => `<numFmt numFmtId="${FIRST_CUSTOM_FORMAT + index}" formatCode="${escapeUTF8(code)}"/>`,
    );
    const font = '<sz val="11"/><name val="Calibri"/><family val="2"/>';
    return [
      `<styleSheet xmlns="${MAIN}">`,
      formats.length > 0 ? `<numFmts count="${formats.length}">${formats.join("")}</numFmts>` : "",
      `<fonts count="2"><font>${font}</font><font><b/>${font}</font></fonts>`,
      // Excel reserves the first two fills.
      '<fills count="3"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>',
      '<fill><patternFill patternType="solid"><fgColor rgb="FFEEF1F5"/></patternFill></fill></fills>',
      '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>',
      '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>',
      `<cellXfs count="${this.styles.size}">${[...this.styles.keys()].join("")}</cellXfs>`,
      '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
    ].join("");
  }

  private add(formatId: number, wraps: boolean, quoted: boolean): number {
    return indexIn(
      this.styles,
      `<xf numFmtId="${formatId}" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="${Number(quoted)}" applyNumberFormat="1" applyAlignment="1"><alignment vertical="top" wrapText="${Number(wraps)}"/></xf>`,
    );
  }
}

/** Adds the key if it is new. */
function indexIn(indexes: Map<string, number>, key: string): number {
  const index = indexes.get(key) ?? indexes.size;
  indexes.set(key, index);
  return index;
}
