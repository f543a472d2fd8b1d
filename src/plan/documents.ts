import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import { uniqueNamer } from "../base/unique-namer";
import { type AttachedDocument, namePagesWithoutText } from "./background";
import type { Plan } from "./schema";

/** About 1,300 pages. It leaves most of a plan file to the outcomes. */
const MAX_MB = 4;
export const MAX_DOCUMENT_BYTES = MAX_MB * 1024 * 1024;
export const TOO_MUCH_TEXT = msg(
  "It has more than {size} MB of text, the limit for a plan's documents. Attach a part of it.",
  { size: MAX_MB },
);

/** Adds a document, numbering its name if that is taken. A document whose text is already attached is ignored. */
function withDocument(documents: AttachedDocument[], { name, text }: AttachedDocument): AttachedDocument[] {
  if (documents.some((other) => other.text === text)) return documents;
  const makeUnique = uniqueNamer(new Set(documents.map((other) => other.name)));
  const all = [...documents, { name: makeUnique(name), text }];
  checkDocumentsSize(all);
  return all;
}

export function checkDocumentsSize(documents: readonly AttachedDocument[]): void {
  if (new TextEncoder().encode(JSON.stringify(documents)).length <= MAX_DOCUMENT_BYTES) return;
  throw new Refusal(
    documents.length === 1
      ? TOO_MUCH_TEXT
      : msg(
          "With it the documents would have more than {size} MB of text, the limit for a plan. Leave one out, or attach a part.",
          { size: MAX_MB },
        ),
  );
}

export function withDocuments(documents: AttachedDocument[], added: readonly AttachedDocument[]): AttachedDocument[] {
  return added.reduce(withDocument, documents);
}

/** A file's documents as the text of one input. Each of several sheets goes under its name. */
export function asInputText(documents: readonly AttachedDocument[]): string {
  return documents.map(({ name, text }) => (documents.length > 1 ? `# ${name}\n\n${text}` : text)).join("\n\n");
}

/** A sentence for each document that has pages with no text. */
export function blankPageWarnings(documents: readonly AttachedDocument[]): string[] {
  return documents.flatMap((document) => {
    const pages = namePagesWithoutText(document);
    return pages
      ? msg(
          "{name} has no text on {pages}. No model sees what is scanned there: run the file through text recognition (OCR) first.",
          { name: quote(document.name), pages },
        )
      : [];
  });
}

/** Inputs are included because they too may have been read from a PDF. */
export function documentsAndInputsOf({ attachedDocuments = [], inputs = {} }: Plan): AttachedDocument[] {
  return [...attachedDocuments, ...Object.entries(inputs).map(([name, text]) => ({ name, text }))];
}
