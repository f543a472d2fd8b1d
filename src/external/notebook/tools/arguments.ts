import * as z from "zod";
import { Refusal } from "../../../base/refusal";
import { readJsonText } from "../../../formats/json-text";
import { isRecord, normalizeKey } from "../../../plan/schema";
import { CallRefused } from "../call-refused";

// Each schema advertises one plain shape, but also accepts the variants that models send.

const missingOr = (wanted: string) => ({
  error: ({ input }: { input: unknown }) => (input === undefined ? `is missing. Give ${wanted}` : `must be ${wanted}`),
});

/** Models often send a list or an object as a string of JSON. */
function parseIfJson(given: unknown): unknown {
  if (typeof given !== "string" || !/^\s*(```\w*\s*)?[[{]/.test(given)) return given;
  try {
    return readJsonText(given);
  } catch (error) {
    if (error instanceof Refusal) return given;
    throw error;
  }
}

/** An object schema that accepts `expectedOutcome` for `expected_outcome`, accepts aliases, and treats null as absent. */
export function fields<Shape extends z.ZodRawShape>(
  shape: Shape,
  aliases: Record<string, keyof Shape & string> = {},
  wanted = "a JSON object",
) {
  const names = new Map([
    ...Object.entries(aliases).map(([alias, name]) => [normalizeKey(alias), name] as const),
    ...Object.keys(shape).map((name) => [normalizeKey(name), name] as const),
  ]);
  const respelt = (given: Record<string, unknown>) =>
    Object.entries(given).flatMap(([key, value]) => {
      const name = names.get(normalizeKey(key));
      return name === undefined || value === null || (name !== key && (given[name] ?? "") !== "")
        ? []
        : [[name, value]];
    });
  return z.preprocess(
    (given) => {
      const value = parseIfJson(given);
      return isRecord(value) ? Object.fromEntries(respelt(value)) : value;
    },
    z.object(shape, missingOr(wanted)),
  );
}

const stringified = (given: unknown) =>
  given === undefined || typeof given === "string" ? given : JSON.stringify(given);

export const text = z.preprocess(stringified, z.string(missingOr("text")));

export const nonEmptyText = z.preprocess(
  stringified,
  z.string(missingOr("text")).refine((value) => value.trim() !== "", "is empty. Give some text"),
);

export const wholeNumber = z.preprocess(
  (given) => {
    const value = parseIfJson(given);
    const one = Array.isArray(value) && value.length === 1 ? value[0] : value;
    return typeof one === "string" && /^\s*-?\d+(\.0*)?\s*$/.test(one) ? Number(one) : one;
  },
  z.int(missingOr("a whole number")),
);

export const flag = z.preprocess(
  (given) => (typeof given === "string" && /^(true|false)$/i.test(given) ? given.toLowerCase() === "true" : given),
  z.boolean(missingOr("true or false")),
);

export function listOf<Item extends z.ZodType>(item: Item, wanted: string) {
  return z.preprocess(
    (given) => {
      const value = parseIfJson(given);
      if (typeof value === "string" && /^[\d\s,]*$/.test(value)) return value.match(/\d+/g) ?? [];
      return typeof value === "number" || isRecord(value) ? [value] : value;
    },
    z.array(item, missingOr(wanted)),
  );
}

export const subtaskIndex = wholeNumber.describe("An index in the list that you last saw, from 0.");
export const INDEX_ALIASES = { subtask_index: "subtask_idx", index: "subtask_idx" } as const;
export const indexList = listOf(wholeNumber, "a list of indexes, such as [0, 2]");

export function oneOf<const Words extends readonly [string, ...string[]]>(
  words: Words,
  aliases: Record<string, Words[number]> = {},
  instead: (given: string) => string | undefined = () => undefined,
) {
  const known = new Map([...Object.entries(aliases), ...words.map((word) => [normalizeKey(word), word] as const)]);
  const usual = missingOr(`one of ${words.map((word) => `"${word}"`).join(", ")}`);
  return z.preprocess(
    (given) => (typeof given === "string" ? (known.get(normalizeKey(given)) ?? given) : given),
    z.enum(words, { error: ({ input }) => instead(normalizeKey(String(input))) ?? usual.error({ input }) }),
  );
}

const optionalFields = {
  description: text.optional().describe("What to do, with its constraints."),
  expected_outcome: text.optional().describe("How to tell that it is done."),
  depends_on: indexList.optional().describe("The indexes of the subtasks that must be finished first."),
};
const SUBTASK_ALIASES = { title: "name", dependencies: "depends_on" } as const;
const A_SUBTASK = "an object with name, description and expected_outcome";

export const newSubtask = z.preprocess(
  (given) => (typeof given === "string" && !/^\s*\{/.test(given) ? { name: given } : given),
  fields({ name: nonEmptyText.describe("A few words."), ...optionalFields }, SUBTASK_ALIASES, A_SUBTASK),
);

export const subtaskFields = fields(
  { name: nonEmptyText.optional().describe("A few words."), ...optionalFields },
  SUBTASK_ALIASES,
  A_SUBTASK,
);

const MAX_ISSUES = 5;

export function readArguments<Input>(tool: string, schema: z.ZodType<Input>, given: unknown): Input {
  const result = schema.safeParse(given === undefined || given === null || given === "" ? {} : given);
  if (result.success) return result.data;
  const issues = result.error.issues
    .slice(0, MAX_ISSUES)
    .map(({ path, message }) => `${path.length > 0 ? z.core.toDotPath(path) : "The arguments"} ${message}.`);
  throw new CallRefused(`${issues.join(" ")} Nothing was changed. Call ${tool} again with that corrected.`);
}

/** A JSON Schema that every provider accepts: no references, no unions, and no ban on additional properties. */
export function jsonSchemaOf(schema: z.ZodType): { type: "object"; [keyword: string]: unknown } {
  const { $schema, ...plain } = z.toJSONSchema(schema, {
    override({ jsonSchema }) {
      delete jsonSchema.additionalProperties;
      delete jsonSchema.minimum;
      delete jsonSchema.maximum;
    },
  });
  return { ...plain, type: "object" };
}
