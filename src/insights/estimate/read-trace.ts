import * as z from "zod";
import { decodeText } from "../../base/decode-text";
import { english } from "../../base/format-message";
import { Refusal } from "../../base/refusal";
import { tryParseJson } from "../../base/try-parse-json";
import type { Entry } from "../../engine/journal/events";
import { COMPLEXITIES } from "../../plan/schema";
import { type PastRun, runsIn } from "./past-runs";

const target = z.string().nullable();
const tokens = z.number().min(0);
const sized = z.object({ complexity: z.enum(COMPLEXITIES).nullish() });
const op = z.union([
  z.object({ type: z.literal("add-subtask"), subtask: sized }),
  z.object({ type: z.literal("set-subtask"), fields: sized }),
  z.object({ type: z.enum(["remove-subtask", "set-plan"]) }),
]);
const anyEntry = z.looseObject({ type: z.string(), at: z.iso.datetime() });

/** All that `runsIn` reads of each kind of entry. */
const ENTRY_SCHEMAS = new Map<string, z.ZodType>(
  Object.entries({
    created: z.object({ plan: z.object({ subtasks: z.array(sized) }) }),
    changed: z.object({ change: z.object({ ops: z.array(op) }) }),
    started: z.object({ target, fingerprint: z.string() }),
    asked: z.object({ target, prompt: z.object({ messages: z.array(z.object({ content: z.string() })) }) }),
    drafted: z.object({ target, draft: z.object({ outcome: z.string() }) }),
    spent: z.object({ spend: z.object({ model: z.string(), usage: z.object({ input: tokens, output: tokens }) }) }),
  }),
);

/** Parses the runs in a trace that `traceOf` wrote. An invalid line is refused, with its number. */
export function readTrace(bytes: Uint8Array): PastRun[] {
  const lines = decodeText(bytes).split("\n");
  const entries = lines.flatMap((line, index) => (line.trim() === "" ? [] : [readEntry(line, index + 1)]));
  if (entries.length === 0) throw new Refusal(english("It is empty."));
  return runsIn(entries);
}

function readEntry(line: string, number: number): Entry {
  const refusal = (what: string) =>
    new Refusal(english("Line {number} {what}. A trace is what planvas run --trace writes.", { number, what }));
  const json = tryParseJson(line);
  if (json === undefined) throw refusal("is not a whole JSON value");
  const type = anyEntry.safeParse(json).data?.type;
  if (type === undefined) throw refusal("is not an event of a run");
  const [issue] = ENTRY_SCHEMAS.get(type)?.safeParse(json).error?.issues ?? [];
  if (issue) throw refusal(`has a damaged "${issue.path.join(".")}"`);
  return json as Entry;
}
