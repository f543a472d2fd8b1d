import type * as z from "zod";
import { memo } from "../base/memo";
import { joinMessages, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { excerpt } from "../base/text";
import { claimId, slug } from "../plan/ids";
import { checkCountLimit } from "../plan/limits";
import {
  FORMAT_VERSION,
  isRecord,
  normalizeKey,
  PLAN_FIELDS,
  type Plan,
  planFileSchema,
  SUBTASK_FIELDS,
  type Subtask,
} from "../plan/schema";
import { BACKUP_FORMAT } from "./backup-mark";
import { readJsonText } from "./json-text";

/** Parses a plan file and fills in missing ids and names. The graph is not validated. */
export function readPlanJson(text: string, newId: () => string): Plan {
  return planFromJson(readJsonText(text), newId);
}

export function planFromJson(json: unknown, newId: () => string): Plan {
  if (isRecord(json) && json.format === BACKUP_FORMAT) {
    throw new Refusal(msg("It is a backup of a whole library, not one plan. Import it on the editor's start page."));
  }
  if (isRecord(json) && Number(json.version) > FORMAT_VERSION) {
    throw new Refusal(
      msg("It is in format version {found}, and this Planvas reads version {known}. Update Planvas to open it.", {
        found: `${json.version}`,
        known: FORMAT_VERSION,
      }),
    );
  }
  const [, list] = Object.entries(isRecord(json) ? json : {}).find(([key]) => normalizeKey(key) === "subtasks") ?? [];
  if (!Array.isArray(list)) {
    throw new Refusal(
      msg('It has no "subtasks" list. The smallest plan is {example}.', { example: '{"subtasks": [{"name": "…"}]}' }),
    );
  }
  checkCountLimit("subtasks", list.length);

  const parsed = planFileSchema.safeParse(json, {
    // Default messages for the fields whose schema has none.
    error: (issue) =>
      issue.code === "invalid_type" ? msg("must be of the type {type}", { type: issue.expected }) : msg("is not valid"),
  });
  if (!parsed.success) throw new Refusal(describeIssues(parsed.error.issues));

  const { format: _format, version: _version, id, name, subtasks, settings, ...rest } = parsed.data;
  const taken = new Set(subtasks.flatMap((subtask) => subtask.id ?? []));
  // A subtask with no id can only be referred to by its name.
  const idsByName = new Map<string, string>();
  const identified = subtasks.map((subtask) => {
    if (subtask.id) return { ...subtask, id: subtask.id };
    const unclaimed = !taken.has(subtask.name) && !idsByName.has(subtask.name);
    const made = claimId(slug(subtask.name, "subtask"), taken);
    if (unclaimed) idsByName.set(subtask.name, made);
    return { ...subtask, id: made };
  });
  return {
    ...rest,
    ...(settings && { settings: withoutKeys(settings) }),
    id: id || newId(),
    name: name ?? (excerpt(rest.description ?? "", 60) || msg("Untitled plan")),
    subtasks: identified.map((subtask) => ({
      ...subtask,
      dependsOn: [...new Set(subtask.dependsOn.map((dependency) => idsByName.get(dependency) ?? dependency))],
    })),
  };
}

export function writePlanJson(plan: Plan): string {
  return planJsonWriter((text) => text)(plan).join("");
}

/**
 * Serializes a plan in chunks and caches each subtask's chunk: a run saves its plan after every outcome, when all the
 * other subtasks are unchanged.
 */
export function planJsonWriter<Piece>(encode: (text: string) => Piece): (plan: Plan) => Piece[] {
  const textOf = (subtask: Subtask) =>
    `\n${JSON.stringify(inOrder(subtask, SUBTASK_FIELDS), null, 2)}`.replaceAll("\n", "\n    ");
  const following = memo((subtask: Subtask) => encode(`,${textOf(subtask)}`));
  return (plan) => {
    const file = inOrder({ ...plan, format: "planvas", version: FORMAT_VERSION, subtasks: [] }, PLAN_FIELDS);
    const text = `${JSON.stringify(file, null, 2)}\n`;
    const [first, ...rest] = plan.subtasks;
    if (!first) return [encode(text)];
    // No string in JSON holds a line break, so only the plan's own list can match.
    const [head, tail] = text.split('\n  "subtasks": []');
    return [encode(`${head}\n  "subtasks": [${textOf(first)}`), ...rest.map(following), encode(`\n  ]${tail}`)];
  };
}

/** A fixed order of fields keeps the diff between two saves small. */
function inOrder(value: object, fields: readonly string[]): object {
  return { ...Object.fromEntries(fields.map((field) => [field, undefined])), ...value };
}

/** Plans get shared, so an API key that someone put in the settings is removed. */
function withoutKeys(settings: Record<string, unknown>): Record<string, unknown> {
  const clean = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(clean) : isRecord(value) ? withoutKeys(value) : value;
  return Object.fromEntries(
    Object.entries(settings)
      .filter(([name]) => !normalizeKey(name).endsWith("apikey"))
      .map(([name, value]) => [name, clean(value)]),
  );
}

function describeIssues(issues: readonly z.core.$ZodIssue[]): string {
  const sentences = issues.slice(0, 3).map(({ path, message }) => {
    const place = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)).join("");
    return msg("{field} {problem}.", { field: excerpt(place.slice(1), 80), problem: message });
  });
  return joinMessages([
    ...sentences,
    issues.length > 3 && msg("There are {count} more like this.", { count: issues.length - 3 }),
  ]);
}
