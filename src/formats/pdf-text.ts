import { utf8ToBytes } from "@noble/hashes/utils.js";
import type * as PdfJs from "pdfjs-dist";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { messageOf } from "../base/text";
import { hasText, PAGE_BREAK } from "../plan/background";
import { MAX_DOCUMENT_BYTES } from "../plan/documents";
import { dehyphenate } from "./dehyphenate";

/** Injected, because PDF.js is large and finds its worker differently in the browser and in Node. */
export type LoadPdfJs = () => Promise<Pick<typeof PdfJs, "getDocument">>;

/** A progress callback, called at least once for each page. If it returns a promise, reading waits for it. */
export type OnPage = (page: number, pages: number) => unknown;

interface PdfText {
  /** With a `PAGE_BREAK` after each page but the last. */
  text: string;
  /** Reading stopped early, because the text exceeded the limit for a plan's documents. */
  cut: boolean;
}

export async function pdfText(bytes: Uint8Array, loadPdfJs: LoadPdfJs, onPage?: OnPage): Promise<PdfText> {
  // On Node 20 and older browsers, PDF.js replaces these with polyfills that take seconds on a large plan.
  const { parse, stringify } = JSON;
  const { push } = Array.prototype;
  const { getDocument } = await loadPdfJs().finally(() => {
    Object.assign(JSON, { parse, stringify });
    Object.assign(Array.prototype, { push });
  });
  // PDF.js silently skips the text of a font whose CMap fails to load, so record the error and throw it later.
  let cMapError: unknown;
  class CMapReaderFactory {
    async fetch({ name }: { name: string }) {
      const { characterMap } = await import("./character-maps").catch((error: unknown) => {
        cMapError = error;
        throw error;
      });
      return { cMapData: characterMap(name), isCompressed: true };
    }
  }
  const task = getDocument({
    // A copy, since PDF.js transfers the buffer and leaves the original empty.
    data: new Uint8Array(bytes),
    CMapReaderFactory,
    disableFontFace: true,
    isEvalSupported: false,
    verbosity: 0,
  });
  const { pages, cut } = await task.promise
    .then((pdf) => pagesOf(pdf, onPage))
    .catch((cause: unknown) => Promise.reject(new Refusal(describeFailure(cause), { cause })))
    .finally(() => task.destroy());
  if (cMapError) throw cMapError;
  if (!pages.some(hasText)) {
    throw new Refusal(msg("It has no text, so it may be a scan. Run it through text recognition (OCR) first."));
  }
  return { text: dehyphenate(pages.map(cleaned)).join(PAGE_BREAK), cut };
}

type TextContent = Awaited<ReturnType<PdfJs.PDFPageProxy["getTextContent"]>>;

/** Each page is streamed, since PDF.js's objects for all the words of a dense one would fill the heap. */
async function pagesOf(pdf: PdfJs.PDFDocumentProxy, onPage?: OnPage): Promise<{ pages: string[]; cut: boolean }> {
  const pages: string[] = [];
  let size = 0;
  for (let number = 1; number <= pdf.numPages; number++) {
    await onPage?.(number, pdf.numPages);
    const chunks: ReadableStream<TextContent> = (await pdf.getPage(number)).streamTextContent();
    const reader = chunks.getReader();
    let page = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const text = chunk.value.items
        .map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : ""))
        .join("");
      if (page) await onPage?.(number, pdf.numPages);
      page += text;
      size += utf8ToBytes(text).length;
      if (size > MAX_DOCUMENT_BYTES) {
        await reader.cancel(new Error("Enough was read."));
        return { pages: [...pages, page], cut: true };
      }
    }
    pages.push(page);
  }
  return { pages, cut: false };
}

function cleaned(page: string): string {
  return (
    page
      .replace(/[^\P{Cc}\n]/gu, "")
      // PDF.js spells out ligatures, but leaves the long s of this one.
      .replaceAll("ſt", "st")
      // A soft hyphen inside a word only marks where it may break. Some fonts give one for every hyphen that they draw.
      .replace(/(?<=\p{L})\u00ad(?=\p{Ll})|(?<=\p{Lu})\u00ad(?=\p{Lu})/gu, "")
      .replaceAll("\u00ad", "-")
      .trim()
  );
}

function describeFailure(cause: unknown): string {
  return cause instanceof Error && cause.name === "PasswordException"
    ? msg("It is encrypted. Save a copy without the password first.")
    : msg("It is damaged, or is not a PDF ({cause}). Save or download it again.", {
        cause: messageOf(cause).replace(/\.$/, ""),
      });
}
