import { english } from "../base/format-message";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import { markdownTables } from "../formats/rows/markdown-tables";
import type { AnswerFormat } from "../sharing/answer-formats";
import type { AnswerToSave } from "../sharing/answer-to-save";

/** An answer's file, as the command and the API write it. `notes` says what of the answer the file leaves out. */
export async function answerFile(
  answer: AnswerToSave,
  to: AnswerFormat,
): Promise<{ bytes: Uint8Array; notes: string[] }> {
  const notes: string[] = [];
  return { bytes: await write(answer, to, (note) => notes.push(note)), notes };
}

async function write(answer: AnswerToSave, to: AnswerFormat, note: (text: string) => void): Promise<Uint8Array> {
  if (to === "markdown") return Buffer.from(`${answer.text.trimEnd()}\n`);
  if (to === "html") {
    const { answerPage } = await import("../sharing/answer-page");
    const { drawFigure } = await import("../figures/draw-figure");
    return Buffer.from(await answerPage(answer, { draw: drawFigure }));
  }
  if (to === "docx") {
    const { wordFile } = await import("../sharing/word/word-file");
    return wordFile(answer, async (source) => {
      const picture = await (await import("./diagram-picture")).diagramPicture(source);
      if (!picture) note("A diagram could not be drawn, so the file has its source.");
      return picture;
    });
  }
  const tables = markdownTables(answer.text);
  const [first] = tables;
  if (!first)
    throw new Refusal(english("There is no table in {title} to save as {to}.", { title: quote(answer.title), to }));
  const { csvFile, excelFile } = await import("../sharing/table-files");
  if (to === "xlsx") return excelFile(tables, answer.caveats);
  if (tables.length > 1)
    note(english("This is the first of {count, number} tables. An xlsx file has them all.", { count: tables.length }));
  return csvFile(first);
}
