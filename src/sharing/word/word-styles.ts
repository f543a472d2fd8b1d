import { BorderStyle, type INumberingOptions, type IStylesOptions, LevelFormat, ShadingType } from "docx";
import { eastAsianLanguageOf } from "../text-language";

// Lengths are in twips, of which a point has 20. Font sizes are in half points.

export const A4 = { short: 11_906, long: 16_838, margin: 1304 };
export const INDENT = 425;
/** Word's lists have no more. */
export const LIST_LEVELS = 9;

const COLOURS = { heading: "1F3A5F", muted: "555E6B", line: "C9CFD8", wash: "F1F3F6", caveat: "C98A1B" };
const CODE_FONT = { ascii: "Consolas", hAnsi: "Consolas" };
/** Without the rule, LibreOffice takes the height as fixed, and clips formulas and pictures. */
const SINGLE_SPACED = { line: 240, lineRule: "auto" } as const;

export const HAIRLINE = { style: BorderStyle.SINGLE, size: 4, color: COLOURS.line };
export const WASH = { type: ShadingType.CLEAR, fill: COLOURS.wash, color: "auto" };

/** Word takes a font for Chinese, Japanese and Korean characters from the language that the file names. */
const EAST_ASIAN_FONTS = { "ja-JP": "Yu Gothic", "ko-KR": "Malgun Gothic", "zh-CN": "DengXian" };

/** Everything is set through named styles, so that a reader can restyle the document in Word. */
export function stylesFor(text: string): IStylesOptions {
  const language = eastAsianLanguageOf(text) ?? "zh-CN";
  const font = EAST_ASIAN_FONTS[language];
  const heading = (level: number, size: number) => ({
    run: { size, bold: true, color: COLOURS.heading },
    paragraph: { keepNext: true, keepLines: true, outlineLevel: level - 1, spacing: { before: size * 11, after: 100 } },
  });
  const ruled = (color: string) => ({ left: { style: BorderStyle.SINGLE, size: 18, color, space: 8 } });
  const paragraphStyles = [
    {
      name: "Quote",
      run: { color: COLOURS.muted },
      paragraph: { indent: { left: INDENT }, border: ruled(COLOURS.line) },
    },
    { name: "Caveat", run: { size: 20 }, paragraph: { indent: { left: 200 }, border: ruled(COLOURS.caveat) } },
    {
      name: "Source Code",
      run: { font: CODE_FONT, size: 18, noProof: true },
      paragraph: { shading: WASH, spacing: { before: 120, after: 160, ...SINGLE_SPACED } },
    },
    { name: "Table Text", run: { size: 19 }, paragraph: { spacing: { after: 0, ...SINGLE_SPACED } } },
    { name: "Table Heading", basedOn: "TableText", run: { bold: true }, paragraph: { keepNext: true } },
    {
      name: "Figure",
      paragraph: { alignment: "center" as const, spacing: { before: 120, after: 160, ...SINGLE_SPACED } },
    },
    { name: "Footer", run: { size: 18, color: COLOURS.muted }, paragraph: { alignment: "center" as const } },
  ];
  return {
    default: {
      document: {
        run: {
          font: { ascii: "Calibri", hAnsi: "Calibri", cs: "Arial", eastAsia: font },
          size: 22,
          language: { eastAsia: language },
        },
        paragraph: { spacing: { after: 140, line: 271, lineRule: "auto" } },
      },
      title: {
        run: { size: 46, bold: true, color: COLOURS.heading },
        paragraph: { spacing: { after: 280, ...SINGLE_SPACED } },
      },
      heading1: heading(1, 32),
      heading2: heading(2, 26),
      heading3: heading(3, 23),
      heading4: heading(4, 22),
      heading5: heading(5, 22),
      heading6: heading(6, 22),
      listParagraph: { paragraph: { spacing: { after: 80 } } },
    },
    paragraphStyles: [
      { id: "Normal", name: "Normal", quickFormat: true },
      ...paragraphStyles.map((style) => ({ id: style.name.replaceAll(" ", ""), basedOn: "Normal", ...style })),
    ],
    characterStyles: [
      { id: "InlineCode", name: "Inline Code", run: { font: CODE_FONT, shading: WASH, noProof: true } },
    ],
  };
}

/** The numbering of a list that starts at a number, or of bullets. */
export function listDefinition(reference: string, start: number | undefined): INumberingOptions["config"][number] {
  const levels = Array.from({ length: LIST_LEVELS }, (_, level) => ({
    level,
    start,
    format: start === undefined ? LevelFormat.BULLET : LevelFormat.DECIMAL,
    text: start === undefined ? (level % 2 === 0 ? "•" : "–") : `%${level + 1}.`,
    style: { paragraph: { indent: { left: INDENT * (level + 1), hanging: INDENT - 60 } } },
  }));
  return { reference, levels };
}
