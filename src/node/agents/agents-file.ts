import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { decodeText } from "../../base/decode-text";
import { msg } from "../../base/messages";
import { prefixRefusal, Refusal } from "../../base/refusal";
import { readJsonText } from "../../formats/json-text";
import { readBytes } from "../files";
import { expandHome, expandVariables, programFields, readFields } from "../mcp-servers/config";

export interface AgentEntry {
  command: string;
  args: string[];
  env: Record<string, string>;
  mode?: string | null;
  readOnlyMode?: string | null;
}

const mode = z.string("must be a text").trim().nullish();
const entrySchema = z.object({ ...programFields, mode, readOnlyMode: mode }, 'must be an object with a "command"');
const fileSchema = z.object({ agents: z.record(z.string(), z.unknown()) });

/** Reads `agents.json` in `folder`. An invalid entry carries its own problem, so that the others still work. */
export async function readAgentsFile(folder: string): Promise<Map<string, AgentEntry | Refusal>> {
  const path = join(folder, "agents.json");
  const entries = await entriesIn(path).catch((cause: unknown) => {
    throw prefixRefusal(msg("Cannot read {path}.", { path }), cause);
  });
  return new Map(
    Object.entries(entries).map(([name, entry]): [string, AgentEntry | Refusal] => {
      try {
        return [name, readEntry(entry, folder)];
      } catch (cause) {
        if (!(cause instanceof Refusal)) throw cause;
        return [
          name,
          new Refusal(
            msg("Correct {name} in {path}. {cause}", { name: JSON.stringify(name), path, cause: cause.message }),
            { cause },
          ),
        ];
      }
    }),
  );
}

async function entriesIn(path: string): Promise<Record<string, unknown>> {
  const text = existsSync(path) ? decodeText(await readBytes(path)).trim() : "";
  const file = fileSchema.safeParse(text ? readJsonText(text) : { agents: {} }).data;
  if (file) return file.agents;
  throw new Refusal(
    msg("It should look like {example}.", { example: '{"agents": {"NAME": {"command": "…", "args": []}}}' }),
  );
}

function readEntry(given: unknown, folder: string): AgentEntry {
  const { command, args, env, ...modes } = readFields(entrySchema, given);
  if (!command?.trim()) throw new Refusal(msg('It has no "command".'));
  const expand = (raw: string) => expandVariables(raw, process.env, []);
  const asPath = (raw: string) => (/^\.\.?[/\\]/.test(raw) ? resolve(folder, raw) : expandHome(raw));
  const program = asPath(expand(command.trim()));
  return {
    ...modes,
    command: /[/\\]/.test(program) ? resolve(folder, program) : program,
    args: (args ?? []).map(expand).map(asPath),
    env: Object.fromEntries(
      Object.entries(env ?? {}).flatMap(([name, value]) => (value === null ? [] : [[name, expand(value)]])),
    ),
  };
}
