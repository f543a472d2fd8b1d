import { Refusal } from "../../base/refusal";
import { messageOf } from "../../base/text";
import type { AttachedDocument } from "../../plan/background";
import { OfficePackage, targetOfType } from "./office-package";
import { wordText } from "./word-text";
import { sheetsOf } from "./workbook";

/** A Word file as one document, or a workbook as one for each sheet. The content decides which, not the name. */
export function readOffice(name: string, bytes: Uint8Array): AttachedDocument[] {
  try {
    const documents = documentsIn(new OfficePackage(bytes), name);
    if (documents.length === 0) throw new Refusal("It has no text. Pictures and charts are not read.");
    return documents;
  } catch (cause) {
    if (cause instanceof Refusal) throw cause;
    throw new Refusal(
      `It is damaged, or is not a Word or Excel file (${messageOf(cause)}). Save or download it again.`,
      { cause },
    );
  }
}

function documentsIn(file: OfficePackage, name: string): AttachedDocument[] {
  const path = targetOfType(file.relationshipsOf(""), "officeDocument");
  const main = file.read(path);
  if (path && main?.name === "document") {
    const text = wordText(file, path, main);
    return text ? [{ name, text }] : [];
  }
  if (path && main?.name === "workbook") {
    const sheets = sheetsOf(file, path, main);
    return sheets.map((sheet) => ({ name: sheets.length > 1 ? `${name}: ${sheet.name}` : name, text: sheet.text }));
  }
  throw new Error("it holds no document and no workbook");
}
