import { lookup } from "node:dns/promises";
import { english } from "../../base/format-message";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { excerpt } from "../../base/text";
import type { ToolResult } from "../../engine/executors/model/tool-use/tool";
import { proxyFor } from "../proxy";
import { download, type Network } from "./download";
import { isPublicAddress } from "./public-address";
import { type Readable, readableText } from "./readable-text";

const MAX_BYTES = 16_000_000;
const DOWNLOAD_MS = 20_000;
const PARSING_MS = 8000;
const PART_LENGTH = 6000;
const MAX_CACHED_PAGES = 8;

type Page = Readable & { url: string };

/** Answers calls of `web_fetch`. */
export class PageReader {
  /** A cache, so that reading a later part needs no second download and continues the same text. */
  private readonly recent = new Map<string, Page>();

  constructor(
    private readonly network: Network,
    private readonly downloadMs = DOWNLOAD_MS,
    private readonly parsingMs = PARSING_MS,
  ) {}

  /** A failure is returned as a failed result that says what to do. */
  async read(input: Record<string, unknown>, signal: AbortSignal): Promise<ToolResult> {
    try {
      const { url, part } = argumentsIn(input);
      return partOf((part > 1 && this.recent.get(url)) || (await this.load(url, signal)), part);
    } catch (error) {
      if (error instanceof Refusal) return { text: error.message, failed: true };
      throw error;
    }
  }

  private async load(url: string, signal: AbortSignal): Promise<Page> {
    const timeout = AbortSignal.timeout(this.downloadMs);
    const downloaded = await download(url, this.network, MAX_BYTES, AbortSignal.any([signal, timeout])).catch(
      (error) => {
        throw timeout.aborted ? new Refusal(msg("The page took too long to arrive. Try another source.")) : error;
      },
    );
    const page = { ...(await readableText(downloaded, this.parsingMs)), url: downloaded.url };
    if (page.text.trim() === "") {
      throw new Refusal(msg("The page has no text. It may need JavaScript, which is not run. Try another source."));
    }
    this.recent.delete(url);
    this.recent.set(url, page);
    for (const old of [...this.recent.keys()].slice(0, -MAX_CACHED_PAGES)) this.recent.delete(old);
    return page;
  }
}

const resolve = (host: string) => lookup(host, { all: true });

/** Separate readers, so that a cached private page is out of reach once the user revokes private access. */
export const READERS = {
  public: new PageReader({ resolve, mayReach: isPublicAddress, proxyFor }),
  anywhere: new PageReader({ resolve, mayReach: () => true, proxyFor, proxyResolves: true }),
};

function argumentsIn({ url, part }: Record<string, unknown>): { url: string; part: number } {
  if (typeof url !== "string" || url.trim() === "") {
    throw new Refusal(english('Give the address to read, as in {"url": "https://example.com/page"}.'));
  }
  const number = Number(part ?? 1);
  if (!Number.isInteger(number) || number < 1)
    throw new Refusal(english("part counts from 1. Leave it out to read the first."));
  return { url: url.trim(), part: number };
}

function partOf({ url, title: given, text, cut }: Page, part: number): ToolResult {
  const parts = splitIntoParts(text.trim());
  const content = parts[part - 1];
  if (content === undefined)
    throw new Refusal(
      english("That page has only {count, plural, one {# part} other {# parts}}.", { count: parts.length }),
    );
  const { host, pathname } = new URL(url);
  const title = excerpt(given?.trim() || host + pathname.replace(/\/$/, ""), 200);
  const end = cut ? "The rest of the page is too large to read." : "This is the end.";
  const next = part < parts.length ? `To read on, call again with "part": ${part + 1}.` : end;
  const footer = parts.length > 1 ? `\n\n[Part ${part} of ${parts.length}. ${next}]` : cut ? `\n\n[${end}]` : "";
  return { text: `${title}\n${url}\n\n${content}${footer}`, sources: [{ title, url }] };
}

/** Splits at a nearby line break, or else at a space, and never inside a character. */
function splitIntoParts(text: string): string[] {
  const parts: string[] = [];
  for (let start = 0; start < text.length; ) {
    let part = text.slice(start, start + PART_LENGTH);
    if (start + PART_LENGTH < text.length) {
      const at = [part.lastIndexOf("\n"), part.lastIndexOf(" ")].find((index) => index > PART_LENGTH * 0.8);
      part = at ? part.slice(0, at + 1) : part.replace(/[\ud800-\udbff]$/, "");
    }
    parts.push(part);
    start += part.length;
  }
  return parts;
}
