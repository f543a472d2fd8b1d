import { memo } from "../../base/memo";
import { excerpt } from "../../base/text";
import type { PromptSection } from "../../engine/reading/prompt-section";
import { tableIn } from "../../formats/rows/tables";
import type { AttachedDocument } from "../../plan/background";
import { MAX_ITEMS } from "../../plan/for-each";
import type { Plan } from "../../plan/schema";

// What the planner and the reviser are told about sections, and about a step for each row.

export const SECTION_RULE =
  "a heading, if its outcome is that section of the answer, word for word. Code joins the sections in the order of the subtasks, and one more call writes the title, the opening and the conclusion. So plan no introduction, no conclusion, and no subtask that assembles or polishes sections.";

export const FOR_EACH_RULE = `{of, columns}, if the same work is to be done for each row of a table or item of a list, up to ${MAX_ITEMS.toLocaleString("en")} of them. It then runs once for each, seeing only that one, and code builds its outcome: a table of the source's columns and then the new ones. of is the exact name of an attached table or of an input, or the id of a subtask in its dependsOn whose outcome is only a list. columns names the new columns alone, and the description says how to fill each for one row. Use one subtask for all the columns, never one for each row or batch, and none that reads the table first or copies it afterwards: as the last subtask, its table is the answer. To have the table and text about it in the answer, give both a section. It is not for totals or rankings, which need all the rows at once.`;

const SAMPLE_ROWS = 3;
const MAX_LINE_LENGTH = 300;

const sampleOf = memo(({ name, text }: AttachedDocument): PromptSection[] => {
  const table = tableIn(name, text);
  if (!table) return [];
  const lines = [table.header, ...table.rows.slice(0, SAMPLE_ROWS)].map((line) => excerpt(line, MAX_LINE_LENGTH));
  return [{ tag: "document", title: `${name}, first lines`, text: lines.join("\n") }];
});

/** The header and first rows of each attached table. Its columns and size are in the list of documents. */
export function tableSamples(documents: readonly AttachedDocument[]): PromptSection[] {
  return documents.flatMap(sampleOf);
}

/** The start of each table and input that a `forEach` could name. */
export function listSourcesOf({ attachedDocuments = [], inputs = {} }: Plan): PromptSection[] {
  const starts = Object.entries(inputs).map(([title, text]): PromptSection => {
    const lines = text.split("\n", SAMPLE_ROWS + 1).map((line) => excerpt(line, MAX_LINE_LENGTH));
    return { tag: "input", title, text: `It begins:\n${lines.join("\n")}` };
  });
  return [...tableSamples(attachedDocuments), ...starts].map((section) => ({ ...section, priority: "optional" }));
}
