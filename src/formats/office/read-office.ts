import { atMost, msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { messageOf, quote } from "../../base/text";
import type { AttachedDocument } from "../../plan/background";
import { OfficePackage, targetOfType } from "./office-package";
import { wordText } from "./word-text";
import { hiddenSheetsOf, sheetsOf } from "./workbook";

/** Gets a sentence on a part of the file that was not read. */
export type OnWarning = (message: string) => void;

/** A Word file as one document, or a workbook as one for each sheet. The content decides which, not the name. */
export function readOffice(name: string, bytes: Uint8Array, onWarning?: OnWarning): AttachedDocument[] {
  try {
    const documents = documentsIn(new OfficePackage(bytes), name, onWarning);
    if (documents.length === 0) throw new Refusal(msg("It has no text. Pictures and charts are not read."));
    return documents;
  } catch (cause) {
    if (cause instanceof Refusal) throw cause;
    throw new Refusal(
      msg("It is damaged, or is not a Word or Excel file ({cause}). Save or download it again.", {
        cause: messageOf(cause),
      }),
      { cause },
    );
  }
}

function documentsIn(file: OfficePackage, name: string, onWarning?: OnWarning): AttachedDocument[] {
  const path = targetOfType(file.relationshipsOf(""), "officeDocument");
  const main = file.read(path);
  if (path && main?.name === "document") {
    const text = wordText(file, path, main);
    return text ? [{ name, text }] : [];
  }
  if (path && main?.name === "workbook") {
    const sheets = sheetsOf(file, path, main);
    const hidden = hiddenSheetsOf(main).map(quote);
    if (hidden.length > 0)
      onWarning?.(
        msg("Hidden sheets of {name} were left out: {sheets}. To use one, unhide it in Excel first.", {
          name: quote(name),
          sheets: atMost(hidden),
        }),
      );
    return sheets.map((sheet) => ({ name: sheets.length > 1 ? `${name}: ${sheet.name}` : name, text: sheet.text }));
  }
  throw new Error(msg("it holds no document and no workbook"));
}
