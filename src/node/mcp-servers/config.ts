import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { parseEnv } from "node:util";
import { z } from "zod";
import { decodeText } from "../../base/decode-text";
import { msg } from "../../base/messages";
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
const pairs = z.record(z.string(), scalar.nullable()).nullish();
const text = z.string().nullish();
export const programFields = {
  command: text,
  args: z.array(scalar).nullish(),
  env: pairs,
};
const entrySchema = z.object({
  type: text,
  ...programFields,
  envFile: text,
  cwd: text,
  url: text,
  serverUrl: text,
  httpUrl: text,
  headers: pairs,
});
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
    throw prefixRefusal(msg("Cannot read {path}.", { path }), cause);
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
  throw new Refusal(
    msg('It names no servers. It should look like {"mcpServers": {"NAME": {"command": "…", "args": []}}}.'),
  );
}

interface EntryContext {
  file: string;
  folder: string;
  env: NodeJS.ProcessEnv;
}

function readEntry(given: unknown, { file, folder, env }: EntryContext) {
  const { disabled, enabled } = table.safeParse(given).data ?? {};
  if (`${disabled}` === "true" || `${enabled}` === "false") return { disabled: true as const };
  const entry = readFields(entrySchema, given, msg('Its entry must be an object with a "command" or a "url".'));

  const secrets: string[] = [];
  const expand = (raw: string) => expandVariables(raw, env, secrets);
  const resolvePath = (raw: string) => resolve(dirname(file), expandHome(expand(raw)));
  const expandAll = (values: z.infer<typeof pairs>): Record<string, string> =>
    Object.fromEntries(
      Object.entries(values ?? {}).flatMap(([name, value]) => (value === null ? [] : [[name, expand(value)]])),
    );

  const type = entry.type?.toLowerCase().replace(/[-_]/g, "");
  if (type && !["stdio", "local", "http", "streamablehttp", "remote", "sse"].includes(type)) {
    throw new Refusal(
      msg('Its "type" is {type}. Planvas speaks stdio, http and sse.', { type: quote(entry.type ?? "") }),
    );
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
  if (!entry.command?.trim()) throw new Refusal(msg('It has neither a "command" nor a "url".'));
  const program = {
    command: expandHome(expand(entry.command.trim())),
    args: (entry.args ?? []).map(expand),
    env: { ...(entry.envFile && readEnvFile(resolvePath(entry.envFile))), ...expandAll(entry.env) },
    cwd: entry.cwd ? resolvePath(entry.cwd) : folder,
  };
  return { program, secrets: [...secrets, ...Object.values(program.env)] };
}

export function readFields<Entry>(
  schema: z.ZodType<Entry>,
  given: unknown,
  notAnObject = msg('Its entry must be an object with a "command".'),
): Entry {
  const { success, data, error } = schema.safeParse(given);
  if (success) return data;
  const [issue] = error.issues;
  throw new Refusal(issue?.path.length ? fieldProblem(issue) : notAnObject);
}

function fieldProblem(issue: z.core.$ZodIssue): string {
  const field = String(issue.path[0]);
  if (issue.path.length > 1) return msg('Its "{field}" must hold only texts.', { field });
  const expected = issue.code === "invalid_type" && issue.expected;
  if (expected === "record") return msg('Its "{field}" must give each name a text.', { field });
  if (expected === "array") return msg('Its "{field}" must be a list, such as ["-y", "a-package"].', { field });
  return msg('Its "{field}" must be a text.', { field });
}

/** `${NAME}` and `${NAME:-default}` as Claude Code writes them, and `${env:NAME}` as Cursor and VS Code do. */
export function expandVariables(raw: string, env: NodeJS.ProcessEnv, secrets: string[]): string {
  return raw.replace(/\$\{(?:env:)?([^{}]+?)(?::-([^{}]*))?\}/g, (whole, name: string, fallback?: string) => {
    if (name === "workspaceFolder") return process.cwd();
    if (name === "userHome") return homedir();
    if (name.startsWith("input:")) {
      throw new Refusal(
        msg("It uses {whole}, which Planvas cannot ask for. Use an environment variable instead.", { whole }),
      );
    }
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    if (value && name !== "HOME") secrets.push(value);
    const chosen = value || (fallback ?? value);
    if (chosen === undefined)
      throw new Refusal(msg("It needs the environment variable {name}, which is not set.", { name }));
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
    throw new Refusal(msg('Its "envFile", {file}, cannot be read. {why}', { file: quote(basename(path)), why }), {
      cause,
    });
  }
}

function checkAddress({ url, headers }: HttpAddress): void {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Refusal(msg('Its "url" is not a web address. One looks like https://example.com/mcp.'));
  }
  if (new URL(url).username) throw new Refusal(msg('Its "url" cannot hold a password. Give that in "headers".'));
  try {
    new Headers(headers);
  } catch (cause) {
    throw new Refusal(msg('Its "headers" have a character that no header can have.'), { cause });
  }
}
