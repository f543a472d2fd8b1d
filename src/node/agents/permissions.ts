import { relative, resolve } from "node:path";
import type { PermissionOption, RequestPermissionResponse, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { joinMessages, msg } from "../../base/messages";
import { excerpt } from "../../base/text";
import type { PermissionRequest } from "../../engine/journal/coding/events";
import { isInside, realPathOf } from "./real-paths";

/** An agent that edits one of these could give itself permissions, hooks or servers. */
const AGENT_SETTINGS = /^(\.(claude|codex|gemini|qwen|opencode|cursor|goose)|\.(mcp|claude)\.json|opencode\.jsonc?)$/;
const PATH_FIELD = /(path|file|filename|dir|directory|folder|root)s?$|^(cwd|source|destination)$/i;
const GLOB_FIELD = /^(glob|pattern|include)s?$/i;

/** What the user must be asked about a tool call, or undefined if it only reads or edits the files in `folder`. */
export function questionAbout(
  call: ToolCallUpdate,
  folder: string,
  readOnly = false,
): Omit<PermissionRequest, "id"> | undefined {
  const command = commandOf(call);
  // Some agents call a shell command a read or a search when it looks like one.
  const kind = command && /^(read|search|edit)$/.test(call.kind ?? "") ? "execute" : (call.kind ?? "other");
  const paths = pathsOf(call);
  const isRoutine = kind === "read" || kind === "search" || (kind === "edit" && !readOnly);
  if (isRoutine && paths.length > 0 && paths.every((path) => isOpen(path, folder, kind === "edit"))) return undefined;

  const places = paths.map((path) => describePath(path, folder));
  const elsewhere = paths.filter((path) => !isOpen(path, folder, false)).map((path) => describePath(path, folder));
  const title = call.title?.trim() || call.name || msg("Use a tool");
  const input = call.rawInput ?? {};
  const detail =
    (kind === "execute" &&
      command &&
      joinMessages([command, ...elsewhere.map((place) => msg("# Outside the worktree: {place}", { place }))], "\n")) ||
    (kind === "fetch" && textsUnder(input, /^(url|uri)s?$/i).join("\n")) ||
    (/^(read|search|edit|delete|move)$/.test(kind) && [...new Set(places)].join("\n")) ||
    (Object.keys(input).length > 0 ? JSON.stringify(input, null, 2) : [title, ...places].join("\n"));
  return { kind, title: excerpt(title, 200), detail };
}

/** Never chooses an option that lasts: Claude would write the rule into the user's own checkout. */
export function answerWith(options: readonly PermissionOption[], allowed: boolean): RequestPermissionResponse {
  const option = options.find(({ kind }) => kind === (allowed ? "allow_once" : "reject_once"));
  return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
}

export function commandOf({ rawInput }: ToolCallUpdate): string | undefined {
  const { command, cmd, args }: Record<string, unknown> = Object(rawInput);
  if (!command && !cmd) return undefined;
  const asWord = (word: unknown) => (/^[\w./=:@-]+$/.test(`${word}`) ? word : JSON.stringify(word));
  const asText = (value: unknown) => (typeof value === "string" ? value : [value].flat().map(asWord).join(" "));
  return [command, cmd, args].filter(Boolean).map(asText).join(" ");
}

function pathsOf({ locations, content, rawInput, kind }: ToolCallUpdate): string[] {
  const globs = kind === "edit" ? [] : textsUnder(rawInput, GLOB_FIELD);
  return [
    ...new Set([
      ...(locations ?? []).map(({ path }) => path),
      ...(content ?? []).flatMap((part) => (part.type === "diff" ? part.path : [])),
      ...textsUnder(rawInput, PATH_FIELD),
      ...globs.filter((glob) => /(^|[{,])[/~]|\.\.[/\\,}]/.test(glob)).flatMap((glob) => glob.split(/[{,}]/)),
    ]),
  ].filter(Boolean);
}

/** The texts, at any depth, of the fields whose names match. */
function textsUnder(value: unknown, names: RegExp, name = ""): string[] {
  if (typeof value === "string") return names.test(name) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => textsUnder(item, names, name));
  return Object.entries(value ?? {}).flatMap(([key, item]) => textsUnder(item, names, key));
}

function isOpen(path: string, folder: string, toEdit: boolean): boolean {
  // After a link, `..` leads to one place for the system and to another for `resolve`.
  if (/^[~$]|^\w+:\/\/|(^|[/\\])\.\.([/\\]|$)/.test(path)) return false;
  const [root, real] = [realPathOf(folder), realPathOf(resolve(folder, path))];
  if (!root || !real || !isInside(root, real)) return false;
  const written = isInside(folder, resolve(folder, path)) ? relative(folder, resolve(folder, path)) : "";
  // Windows ignores the dots and spaces that end a name, and what follows a colon.
  const names = `${relative(root, real)}/${written}`.split(/[/\\]/).map((name) => name.replace(/[. ]*(:.*)?$/, ""));
  return !names.some((name) => /^\.git$/i.test(name) || (toEdit && AGENT_SETTINGS.test(name.toLowerCase())));
}

function describePath(path: string, folder: string): string {
  const real = realPathOf(resolve(folder, path));
  return real && real !== resolve(folder, path) ? `${path} → ${real}` : path;
}
