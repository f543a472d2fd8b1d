import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

const relationships = (targets: [id: string, type: string, target: string][]) =>
  `<Relationships>${targets
    .map(([id, type, target]) => {
      const mode = target.includes(":") ? ' TargetMode="External"' : "";
      return `<Relationship Id="${id}" Type="urn:/${type}" Target="${target}"${mode}/>`;
    })
    .join("")}</Relationships>`;

function zip(main: string, parts: Record<string, string>): Buffer {
  const all = { "_rels/.rels": relationships([["main", "officeDocument", main]]), ...parts };
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(all).map(([path, xml]) => [path, strToU8(xml)]))));
}

/** A .docx file from the XML of its body, and of other parts by their type. The relationship "site" is a web address. */
export function docx(body: string, parts: Record<string, string> = {}): Buffer {
  const types = Object.keys(parts);
  return zip("word/document.xml", {
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": relationships([
      ["site", "hyperlink", "https://example.test/"],
      ...types.map((type): [string, string, string] => [type, type, `${type}.xml`]),
    ]),
    ...Object.fromEntries(types.map((type) => [`word/${type}.xml`, `<w:${type}>${parts[type]}</w:${type}>`])),
  });
}

/** Text, a number, a number with its format's code or built-in id, or the XML of a whole cell. */
type Cell = string | number | null | [number | string, string | number] | { xml: string };

interface Sheet {
  rows: Cell[][];
  merges?: string[];
  state?: string;
}

/** An .xlsx file with these sheets, by name. */
export function xlsx(sheets: Record<string, Sheet | Cell[][]>, workbookProperties = ""): Buffer {
  const formats: (string | number)[] = [0];
  const cellXml = (cell: Cell) => {
    if (cell === null) return "<c/>";
    if (typeof cell === "string") return `<c t="inlineStr"><is><t>${cell}</t></is></c>`;
    if (typeof cell === "number") return `<c><v>${cell}</v></c>`;
    return Array.isArray(cell) ? `<c s="${formats.push(cell[1]) - 1}"><v>${cell[0]}</v></c>` : cell.xml;
  };
  const all = Object.entries(sheets).map(([name, sheet], index) => {
    const { rows, merges = [], state = "visible" } = Array.isArray(sheet) ? { rows: sheet } : sheet;
    const data = rows.map((row) => `<row>${row.map(cellXml).join("")}</row>`).join("");
    const merged = merges.map((range) => `<mergeCell ref="${range}"/>`).join("");
    return {
      id: `sheet${index}`,
      entry: `<sheet name="${name}" state="${state}" r:id="sheet${index}"/>`,
      xml: `<worksheet><sheetData>${data}</sheetData><mergeCells>${merged}</mergeCells></worksheet>`,
    };
  });
  const codes = formats.map((code, index) => `<numFmt numFmtId="${200 + index}" formatCode='${code}'/>`);
  const styles = formats.map((code, index) => `<xf numFmtId="${typeof code === "number" ? code : 200 + index}"/>`);
  return zip("xl/workbook.xml", {
    "xl/workbook.xml": `<workbook><workbookPr ${workbookProperties}/><sheets>${all.map(({ entry }) => entry).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationships([
      ["styles", "styles", "/xl/styles.xml"],
      ...all.map(({ id }): [string, string, string] => [id, "worksheet", `${id}.xml`]),
    ]),
    "xl/styles.xml": `<styleSheet><numFmts>${codes.join("")}</numFmts><cellXfs>${styles.join("")}</cellXfs></styleSheet>`,
    ...Object.fromEntries(all.map(({ id, xml }) => [`xl/${id}.xml`, xml])),
  });
}

/** The parts of a .docx or .xlsx file as text, by path. */
export function partsOf(file: Uint8Array): Record<string, string> {
  return Object.fromEntries(Object.entries(unzipSync(file)).map(([path, bytes]) => [path, strFromU8(bytes)]));
}
