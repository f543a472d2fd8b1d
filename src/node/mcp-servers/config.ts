import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { parseEnv } from "node:util";
import { z } from "zod";
import { decodeText } from "../../base/decode-text";
import { prefixRefusal, Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import { readJsonText } from "../../formats/json-text";
import type { HttpAddress } from "../../tools/mcp/http-transport";
import { describeFileError, readBytes } from "../files";

export interface Program {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

type Endpoint = { program: Program } | { address: HttpAddress };

/** An invalid entry carries its own problem, so that the other entries still work. */
export type ConfiguredServer = { name: string } & (
  | (Endpoint & { secrets: string[] })
  | { problem: string }
  | { disabled: true }
);

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const pairs = z.record(z.string(), scalar.nullable(), "must give each name a text").nullish();
const text = z.string("must be a text").nullish();
export const programFields = {
  command: text,
  args: z.array(scalar, 'must be a list, such as ["-y", "a-package"]').nullish(),
  env: pairs,
};
const entrySchema = z.object(
  {
    type: text,
    ...programFields,
    envFile: text,
    cwd: text,
    url: text,
    serverUrl: text,
    httpUrl: text,
    headers: pairs,
  },
  'must be an object with a "command" or a "url"',
);
const table = z.record(z.string(), z.unknown());

/** Reads an `mcpServers` file. A program that names no `cwd` runs in `folder`. */
export async function readMcpConfig(path: string, folder: string, env = process.env): Promise<ConfiguredServer[]> {
  try {
    const raw = decodeText(await readBytes(path));
    const entries = raw.trim() === "" ? {} : entriesIn(readJsonText(raw));
    return Object.entries(entries).map(([name, entry]) => {
      try {
        return { name, ...readEntry(entry, { file: resolve(path), folder, env }) };
      } catch (error) {
        if (error instanceof Refusal) return { name, problem: error.message };
        throw error;
      }
    });
  } catch (cause) {
    throw prefixRefusal(`Cannot read ${path}.`, cause);
  }
}

function entriesIn(json: unknown): Record<string, unknown> {
  const tableOf = (value: unknown) => table.safeParse(value).data;
  const file = tableOf(json);
  const isServer = (entry: unknown) => tableOf(entry)?.command ?? tableOf(entry)?.url;
  const named = [file?.mcpServers, file?.servers, tableOf(file?.mcp)?.servers]
    .map(tableOf)
    .filter((each) => each !== undefined);
  if (named.length > 0) return Object.fromEntries(named.flatMap((each) => Object.entries(each)));
  if (file && Object.values(file).every(isServer)) return file;
  throw new Refusal('It names no servers. It should look like {"mcpServers": {"NAME": {"command": "…", "args": []}}}.');
}

interface EntryContext {
  file: string;
  folder: string;
  env: NodeJS.ProcessEnv;
}

function readEntry(given: unknown, { file, folder, env }: EntryContext) {
  const { disabled, enabled } = table.safeParse(given).data ?? {};
  if (`${disabled}` === "true" || `${enabled}` === "false") return { disabled: true as const };
  const entry = readFields(entrySchema, given);

  const secrets: string[] = [];
  const expand = (raw: string) => expandVariables(raw, env, secrets);
  const resolvePath = (raw: string) => resolve(dirname(file), expandHome(expand(raw)));
  const expandAll = (values: z.infer<typeof pairs>): Record<string, string> =>
    Object.fromEntries(
      Object.entries(values ?? {}).flatMap(([name, value]) => (value === null ? [] : [[name, expand(value)]])),
    );

  const type = entry.type?.toLowerCase().replace(/[-_]/g, "");
  if (type && !["stdio", "local", "http", "streamablehttp", "remote", "sse"].includes(type)) {
    throw new Refusal(`Its "type" is ${quote(entry.type ?? "")}. Planvas speaks stdio, http and sse.`);
  }
  const url = entry.url || entry.serverUrl || entry.httpUrl;
  if (url && (!entry.command || /http|sse|remote/.test(type ?? ""))) {
    const address = {
      url: expand(url).trim(),
      headers: expandAll(entry.headers),
      sse: type ? type === "sse" : undefined,
    };
    checkAddress(address);
    const values = Object.values(address.headers);
    return {
      address,
      secrets: [...secrets, address.url, ...values, ...values.map((value) => value.replace(/^\w+ /, ""))],
    };
  }
  if (!entry.command?.trim()) throw new Refusal('It has neither a "command" nor a "url".');
  const program = {
    command: expandHome(expand(entry.command.trim())),
    args: (entry.args ?? []).map(expand),
    env: { ...(entry.envFile && readEnvFile(resolvePath(entry.envFile))), ...expandAll(entry.env) },
    cwd: entry.cwd ? resolvePath(entry.cwd) : folder,
  };
  return { program, secrets: [...secrets, ...Object.values(program.env)] };
}

export function readFields<Entry>(schema: z.ZodType<Entry>, given: unknown): Entry {
  const { success, data, error } = schema.safeParse(given);
  if (success) return data;
  const [field, nested] = error.issues[0]?.path ?? [];
  const fault = nested === undefined ? error.issues[0]?.message : "must hold only texts";
  throw new Refusal(`Its ${field ? `"${String(field)}"` : "entry"} ${fault}.`);
}

/** `${NAME}` and `${NAME:-default}` as Claude Code writes them, and `${env:NAME}` as Cursor and VS Code do. */
export function expandVariables(raw: string, env: NodeJS.ProcessEnv, secrets: string[]): string {
  return raw.replace(/\$\{(?:env:)?([^{}]+?)(?::-([^{}]*))?\}/g, (whole, name: string, fallback?: string) => {
    if (name === "workspaceFolder") return process.cwd();
    if (name === "userHome") return homedir();
    if (name.startsWith("input:")) {
      throw new Refusal(`It uses ${whole}, which Planvas cannot ask for. Use an environment variable instead.`);
    }
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    if (value && name !== "HOME") secrets.push(value);
    const chosen = value || (fallback ?? value);
    if (chosen === undefined) throw new Refusal(`It needs the environment variable ${name}, which is not set.`);
    return chosen;
  });
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir);
}

function readEnvFile(path: string): Record<string, string> {
  try {
    // Node's parser joins lines that end in CR alone, and puts a line of spaces into the next variable's name.
    const lines = decodeText(readFileSync(path))
      .replace(/\r\n?/g, "\n")
      .replace(/^[ \t]+$/gm, "");
    return parseEnv(lines) as Record<string, string>;
  } catch (cause) {
    const why = cause instanceof Refusal ? cause.message : `${describeFileError(cause)}.`;
    throw new Refusal(`Its "envFile", ${quote(basename(path))}, cannot be read. ${why}`, { cause });
  }
}

function checkAddress({ url, headers }: HttpAddress): void {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Refusal('Its "url" is not a web address. One looks like https://example.com/mcp.');
  }
  if (new URL(url).username) throw new Refusal('Its "url" cannot hold a password. Give that in "headers".');
  try {
    new Headers(headers);
  } catch (cause) {
    throw new Refusal('Its "headers" have a character that no header can have.', { cause });
  }
}
