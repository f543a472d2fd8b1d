import { MIMEType } from "node:util";
import { runInNewContext } from "node:vm";
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { Readability } from "@mozilla/readability";
import { compile } from "html-to-text";
import { parseHTML } from "linkedom";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { pdfText } from "../../formats/pdf-text";
import { namePagesWithoutText, PAGE_BREAK } from "../../plan/background";
import { loadPdfJs } from "../pdfjs";
import type { Download } from "./download";

/** Parsing takes far longer than downloading, and blocks the event loop. */
const MAX_TEXT_BYTES = 3_000_000;

const TEXT_TYPES = /^text\/|[/+](json|xml|yaml|javascript|x-ndjson)$/;

export interface Readable {
  title?: string;
  text: string;
  /** The end of the page is missing. */
  cut: boolean;
}

export async function readableText({ bytes, contentType, cut }: Download, parsingMs: number): Promise<Readable> {
  const { type, charset } = parseContentType(contentType);
  const head = Buffer.from(bytes.subarray(0, 4096)).toString("latin1");
  if (head.startsWith("%PDF-") || type === "application/pdf") {
    if (cut) throw new Refusal(msg("That PDF is too large to read. Try another source."));
    const pdf = await pdfText(bytes, loadPdfJs);
    const blank = namePagesWithoutText({ name: "", text: pdf.text });
    const note = blank ? `[This PDF has no text on ${blank}, which may be scanned.]\n\n` : "";
    return { text: note + pdf.text.replaceAll(PAGE_BREAK, "\n\n").trim(), cut: pdf.cut };
  }
  const isText = type ? TEXT_TYPES.test(type) : getBOMEncoding(bytes) !== null || !head.includes("\0");
  if (!isText)
    throw new Refusal(
      type
        ? msg("That is {type}. Only web pages, text, JSON and PDF can be read.", { type })
        : msg("That is a binary file. Only web pages, text, JSON and PDF can be read."),
    );

  const isHtml = type ? type.includes("html") : /<(!doctype html|html|body)\b/i.test(head);
  const encoding = normalizeEncoding(charset ?? "") ?? normalizeEncoding(isHtml ? metaCharset(head) : "") ?? "utf-8";
  const text = legacyHookDecode(bytes.subarray(0, MAX_TEXT_BYTES), encoding).replace(/\r\n?/g, "\n");
  return { ...(isHtml ? withTimeout(() => articleIn(text), parsingMs) : { text }), cut: bytes.length > MAX_TEXT_BYTES };
}

/** A missing, malformed or octet-stream type gives no `type`, which is then guessed from the content. */
function parseContentType(contentType: string): { type?: string; charset?: string } {
  try {
    const { essence, params } = new MIMEType(contentType);
    return {
      type: essence.endsWith("octet-stream") ? undefined : essence,
      charset: params.get("charset") ?? undefined,
    };
  } catch {
    return {};
  }
}

/** More lenient than the HTML standard, which leaves a page with a malformed tag to a browser's own detection. */
function metaCharset(head: string): string {
  // A tag that could be read as ASCII is not in UTF-16, whatever it says.
  return /<meta[^>]+charset\s*=\s*["']?(?!utf-16)([\w:.-]+)/i.exec(head)?.[1] ?? "";
}

const skipped = ["img", "svg", "nav", "script", "style", "noscript", "template", "title"];
const htmlToText = compile({
  wordwrap: false,
  limits: { maxInputLength: undefined },
  selectors: [
    { selector: "a", options: { ignoreHref: true } },
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
    // A table drawn in columns is mostly spaces, which a model would pay for.
    { selector: "tr", format: "block", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    ...["td", "th"].map((selector) => ({ selector, format: "inlineSurround", options: { suffix: " | " } })),
    ...skipped.map((selector) => ({ selector, format: "skip" })),
  ],
});

function articleIn(html: string): Omit<Readable, "cut"> {
  // Unlike a browser, linkedom does not supply the tags that a page may leave out.
  const { document } = parseHTML(/<html\b/i.test(html) && /<body\b/i.test(html) ? html : `<html><body>${html}`);
  const title = document.querySelector("title")?.textContent ?? undefined;
  const article = new Readability(document).parse();
  return { title: article?.title || title, text: htmlToText(article?.content ?? "").replaceAll("| \n", "|\n") };
}

/** Deeply nested markup can take minutes to parse, and only a `vm` timeout can interrupt synchronous code. */
function withTimeout<Result>(work: () => Result, timeout: number): Result {
  try {
    return runInNewContext("work()", { work }, { timeout });
  } catch (cause) {
    throw new Refusal(msg("That page is too tangled to read. Try another source."), { cause });
  }
}
