import * as z from "zod";
import { t } from "../base/i18n";
import { msg } from "../base/messages";
import { documentSchema, recalledPassageSchema } from "./background";
import { codeChangeSchema } from "./commit-schema";
import { documentUseSchema, savedNotesSchema } from "./document-use";
import { itemResultSchema } from "./item-results";
import { previousAnswerSchema } from "./previous-answer";
import { addedBecauseSchema, coverageRoundSchema } from "./provenance";
import { savedToolCallsSchema } from "./saved-tool-calls";
import { thoughtTreeSchema } from "./thoughts";

export const FORMAT_VERSION = 1;
const STATES = ["TODO", "IN_PROGRESS", "DONE", "ABANDONED"] as const;
export const COMPLEXITIES = ["low", "medium", "high"] as const;

/** Normalizes a field name, so that `depends_on`, `DependsOn` and `dependsOn` compare equal. */
export function normalizeKey(word: string): string {
  return word.toLowerCase().replace(/[\s_-]/g, "");
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function oneOf<const Words extends readonly [string, ...string[]]>(words: Words) {
  return z.preprocess(
    (given) => words.find((word) => typeof given === "string" && normalizeKey(word) === normalizeKey(given)) ?? given,
    z.enum(words, { error: msg("must be one of {words}", { words: words.join(", ") }) }),
  );
}

/**
 * Another spelling of one of these, such as `draft_outcome`, is treated as a custom field. Either nobody types the field,
 * or stored files may use its name for something else.
 */
const EXACT_SPELLING = [
  "section",
  "forEach",
  "questions",
  "sampleOutcome",
  "addedBecause",
  "draftOutcome",
  "toolCallsSoFar",
  "itemResults",
  "notesSoFar",
  "documentUse",
  "revisionNote",
  "attachedDocuments",
  "recalledForPlanning",
  "thoughtTrees",
  "coverageRounds",
  "caveats",
  "generatedCaveats",
  "recordedCaveats",
  "rejectedReply",
  "partOfAnswer",
  "groupDetails",
  "previousAnswer",
  "agent",
  "command",
  "check",
  "checkMayFail",
  "waitForReview",
  "commit",
  "commitDetails",
  "baseCommit",
  "branch",
];

/** Accepts any spelling of the known fields, treats null as absent, and keeps unknown fields. */
function lenientObject<Shape extends z.ZodRawShape>({ shape }: z.ZodObject<Shape>) {
  const typed = Object.keys(shape).filter((field) => !EXACT_SPELLING.includes(field));
  const known = new Map(typed.map((field) => [normalizeKey(field), field]));
  const respell = (given: Record<string, unknown>) =>
    Object.entries(given).flatMap(([key, value]) => {
      const field = Object.hasOwn(shape, key) ? key : known.get(normalizeKey(key));
      if (field === undefined || (field !== key && field in given)) return [[key, value]];
      return value === null ? [] : [[field, value]];
    });
  return z.preprocess(
    (given) => (isRecord(given) ? Object.fromEntries(respell(given)) : given),
    z.looseObject(shape, { error: msg("must be an object") }),
  );
}

const text = z
  .union([z.string(), z.number()], {
    error: ({ input }) => (input === undefined ? msg("is missing") : msg("must be text")),
  })
  .transform(String);
const list = z.union([z.array(text), text.transform((one) => (one === "" ? [] : [one]))], {
  error: msg("must be a list of texts"),
});
const number = z.number({ error: msg("must be a number") });
const boolean = z.boolean({ error: msg("must be true or false") });

const progress = {
  state: oneOf(STATES).default("TODO"),
  outcome: text.optional(),
  createdAt: text.optional().describe("An ISO 8601 time."),
  finishedAt: text.optional().describe("An ISO 8601 time."),
  fingerprint: text.optional().describe("A digest of what the outcome was made from."),
  notesSoFar: savedNotesSchema
    .optional()
    .describe("Notes on long material that were paid for, while there is no outcome."),
  // Accepts any type, since a custom field with this name must not make the file unreadable.
  caveats: z.unknown().optional().describe("What its outcome lacks, as a list of texts."),
  generatedCaveats: list.optional().describe("The entries of caveats that Planvas wrote, and will replace."),
  recordedCaveats: list.optional().describe("What the run that made the outcome had to do without."),
  // These two accept any type too. Read them with `storedChangeOf`.
  commit: z.unknown().optional().describe("The git commit that holds its work."),
  commitDetails: z
    .unknown()
    .optional()
    .describe("{tree, from, files, added, removed, check}: what that commit changed, and the check that it passed."),
  rejectedReply: z
    .object({ text: z.string(), reason: z.string(), fingerprint: z.string(), caveats: z.array(z.string()).optional() })
    .optional()
    .describe("The last reply that a check or the reviewer rejected, which the user may still keep."),
};

const subtaskFields = z.object({
  id: text.optional().describe("Stable for life. Made from the name when absent."),
  name: text,
  description: text.optional(),
  expectedOutcome: text.optional().describe("How to tell that it is done."),
  dependsOn: list.default(() => []).describe("The ids of the subtasks that it waits for."),
  group: list.optional().describe("The phase that it belongs to, as a path of names."),
  complexity: oneOf(COMPLEXITIES).optional(),
  produces: list.optional(),
  consumes: list.optional().describe("Names of plan inputs, or of what other subtasks produce."),
  inScope: list.optional(),
  outOfScope: list.optional(),
  tools: list.optional(),
  documentUse: documentUseSchema
    .optional()
    .describe("The attached documents that it only searches or does not need, by name. It reads the others whole."),
  persona: text.optional(),
  mustInclude: list.optional().describe("Phrases that the outcome must contain, in any letter case."),
  // These two accept any type, like `caveats`. Read them with `sectionOf` and `forEachOf`.
  section: z.unknown().optional().describe("A heading. The outcome is that section of the answer, word for word."),
  forEach: z
    .unknown()
    .optional()
    .describe(
      "{of, columns}: it runs once for each row or item of a table, input or dependency, and adds the columns.",
    ),
  assignee: oneOf(["model", "human", "agent", "command"]).optional(),
  // These five accept any type too. Read them with the functions in coding.ts.
  agent: z.unknown().optional().describe("The name of the coding agent that does it, in place of the plan's."),
  command: z.unknown().optional().describe("The shell command that it runs, if its assignee is command."),
  check: z.unknown().optional().describe("A shell command that must exit 0, in place of the plan's. Empty for none."),
  checkMayFail: z
    .unknown()
    .optional()
    .describe("If true, an agent need not pass a check that its starting code has not passed."),
  waitForReview: z.unknown().optional().describe("If true, an agent's change is not done until the user accepts it."),
  position: z.looseObject({ x: number, y: number }, { error: msg("must have an x and a y") }).optional(),
  ...progress,
  pinned: boolean.optional().describe("A person wrote or pinned the outcome, so no run replaces it unasked."),
  sampleOutcome: boolean.optional().describe("The outcome was written for an example, and did not come from a run."),
  abandonedBy: oneOf(["failure", "user", "reviewer"]).optional(),
  reason: text.optional().describe("Why it was abandoned, or why its outcome is only a best effort."),
  addedBecause: addedBecauseSchema.optional().describe("Why a model added or rewrote it after the plan was made."),
  partOfAnswer: boolean
    .optional()
    .describe("It does not write the answer even if it comes last, so the outcomes are merged after it."),
  revisionNote: text.optional().describe("What the user wants changed in it, for the next revision to act on."),
  draftOutcome: z
    .object({
      text: z.string(),
      fingerprint: z.string(),
      caveats: z.array(z.string()).optional(),
      change: codeChangeSchema.optional(),
    })
    .optional()
    .describe("An outcome that was paid for and still awaits its review."),
  toolCallsSoFar: savedToolCallsSchema.optional().describe("Tool calls that the next run must not make again."),
  itemResults: z.array(itemResultSchema).optional().describe("For forEach: each item's result, so that it runs once."),
  sources: z
    .array(z.unknown(), { error: msg("must be a list") })
    .optional()
    .describe("What its tools read: each a title and a url."),
});

const groupDetailsSchema = z.object(
  {
    path: list.describe("The group, as its members name it."),
    description: text.optional(),
    expectedOutcome: text.optional(),
    complexity: oneOf(COMPLEXITIES).optional(),
  },
  { error: msg("must be an object") },
);

const planFields = z.object({
  format: z.literal("planvas", { error: msg("must be {value}", { value: '"planvas"' }) }).optional(),
  version: z
    .literal([FORMAT_VERSION, `${FORMAT_VERSION}`], { error: msg("must be {value}", { value: FORMAT_VERSION }) })
    .optional(),
  id: text.optional(),
  name: text.optional(),
  description: text.optional().describe("The goal, as the user gave it."),
  expectedOutcome: text.optional(),
  summary: text.optional(),
  assumptions: list.optional(),
  // Accepts any type, like `caveats`. Read it with `questionsOf`.
  questions: z
    .unknown()
    .optional()
    .describe("[{question, options, assumed}]: what the planner would ask about a vague goal. No run waits for them."),
  complexityScore: number.optional(),
  inputs: z.record(z.string(), text, { error: msg("must map names to texts") }).optional(),
  notes: z.unknown().optional(),
  settings: z.record(z.string(), z.unknown(), { error: msg("must be an object") }).optional(),
  groupDetails: z
    .array(groupDetailsSchema, { error: msg("must be a list") })
    .optional()
    .describe("What a group says for all its members, such as the text of an imported parent task."),
  attachedDocuments: z.array(documentSchema).optional(),
  recalledForPlanning: z
    .array(recalledPassageSchema)
    .optional()
    .describe("What the planner was shown beside the goal."),
  thoughtTrees: z.array(thoughtTreeSchema).optional(),
  coverageRounds: z.array(coverageRoundSchema).optional().describe("The evaluations of the last coverage loop."),
  previousAnswer: previousAnswerSchema.optional().describe("The last answer, while a fresh run has no new one."),
  // Accepts any type, like `caveats`. Read it with `baseCommitOf`.
  baseCommit: z.unknown().optional().describe("The git commit that the work started from."),
  branch: z.unknown().optional().describe("The git branch that holds the result."),
  ...progress,
  subtasks: z.array(lenientObject(subtaskFields), { error: msg("must be a list") }),
});

/** The schema of a plan file. `Plan` is the same, with missing ids and names filled in. */
export const planFileSchema = lenientObject(planFields).meta({ title: "Planvas plan" });
export const PLAN_FIELDS = Object.keys(planFields.shape);
export const SUBTASK_FIELDS = Object.keys(subtaskFields.shape);

export type State = (typeof STATES)[number];
export type Position = { x: number; y: number };
export type Subtask = z.output<typeof subtaskFields> & { id: string };
export type GroupDetails = z.output<typeof groupDetailsSchema>;
export type Plan = Omit<z.output<typeof planFields>, "format" | "version" | "subtasks"> & {
  id: string;
  name: string;
  subtasks: readonly Subtask[];
};

/** Always English, for prompts, hashes and stored text. */
export function titleOf({ name }: { name: string }): string {
  return name.trim() || "Untitled";
}

/** `titleOf` for the screen, in the reader's language. */
export function shownTitleOf({ name }: { name: string }): string {
  return name.trim() || t("Untitled");
}

export function planJsonSchema(): object {
  return z.toJSONSchema(planFileSchema, { io: "input" });
}
