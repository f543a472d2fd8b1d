import { isUint8Array } from "node:util/types";
import { prefixRefusal, Refusal } from "../base/refusal";
import { checkDocumentSize, readDocuments as read } from "../formats/read-document";
import { loadPdfJs } from "../node/pdfjs";
import type { AttachedDocument } from "./public";

export async function readDocuments(name: string, bytes: Uint8Array): Promise<AttachedDocument[]> {
  if (typeof name !== "string" || !isUint8Array(bytes)) throw new Refusal("Give the file's name, and then its bytes.");
  try {
    checkDocumentSize(bytes.length);
    return await read(name, bytes, loadPdfJs);
  } catch (cause) {
    throw prefixRefusal(`Cannot read ${name}.`, cause);
  }
}
