import type { CallToolResult } from "@modelcontextprotocol/client";
import { english } from "../../base/format-message";
import { msg } from "../../base/messages";
import { excerpt } from "../../base/text";
import type { ToolResult } from "../../engine/executors/model/tool-use/tool";
import type { Source } from "../../plan/sources";

const LIMITS = { characters: 200_000, sources: 50, title: 200, url: 2000 };

type Block = CallToolResult["content"][number];

const LOCATION_ARGUMENT = /^(url|uri|path|file|file_?path|file_?name)s?$/i;

/**
 * Converts a tool result to text for the model, and the sources that it names. `readOnlyInput` is the input of a
 * read-only tool, whose paths and URLs count as sources too.
 */
export function readResult(
  { content, structuredContent, isError }: CallToolResult,
  readOnlyInput: object = {},
): ToolResult {
  const parts = content.map(textOf);
  // A server should repeat its structured result as text, but need not.
  const hasText = content.some((block) => block.type === "text" && block.text.trim());
  if (structuredContent !== undefined && !hasText) parts.push(JSON.stringify(structuredContent));
  const text = truncateResult(parts.filter(Boolean).join("\n\n"));
  if (isError) return { text: text || msg("The tool failed, and did not say why."), failed: true };
  const locations = Object.entries(readOnlyInput).flatMap(([name, value]) =>
    LOCATION_ARGUMENT.test(name) ? value : [],
  );
  const read = locations.flatMap((location) => (typeof location === "string" && location ? sourceAt(location) : []));
  const sources = [...content.flatMap(sourcesOf), ...read].slice(0, LIMITS.sources);
  return { text: text || "The tool succeeded, and returned nothing.", ...(sources.length > 0 && { sources }) };
}

export function truncateResult(text: string): string {
  const over = text.length - LIMITS.characters;
  if (over <= 0) return text;
  const note = english("[{over, plural, one {# more character} other {# more characters}} left out.]", { over });
  return `${text.slice(0, LIMITS.characters).toWellFormed()}\n${note}`;
}

function textOf(block: Block): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "image":
    case "audio":
      return binaryPlaceholder(block.type === "image" ? "An image" : "A recording", block.data, block.mimeType);
    case "resource_link":
      return [`Link: ${block.title ?? block.name} <${block.uri}>`, block.description].filter(Boolean).join("\n");
    case "resource": {
      const { resource } = block;
      if ("text" in resource) return `From <${resource.uri}>:\n${resource.text}`;
      return binaryPlaceholder(`The file <${resource.uri}>`, resource.blob, resource.mimeType);
    }
  }
}

function binaryPlaceholder(what: string, base64: string, mimeType = "binary"): string {
  return `[${what} (${excerpt(mimeType, 60)}, ${Math.ceil((base64.length * 0.75) / 1000)} kB), which cannot be shown as text.]`;
}

function sourcesOf(block: Block): Source[] {
  if (block.type === "resource_link") return [sourceAt(block.uri, block.title ?? block.name)];
  return block.type === "resource" ? [sourceAt(block.resource.uri)] : [];
}

/** Only a web address becomes a link. Any other scheme could run something when it is clicked. */
function sourceAt(uri: string, name?: string): Source {
  const title = excerpt(name || uri, LIMITS.title);
  return /^https?:\/\//i.test(uri) && uri.length <= LIMITS.url && URL.canParse(uri) ? { title, url: uri } : { title };
}
