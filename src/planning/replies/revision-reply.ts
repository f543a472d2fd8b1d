import { joinMessages, msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote, singleLine } from "../../base/text";
import type { KnownTool } from "../../engine/executors/model/tool-use/tool";
import type { Parsed } from "../../llm/ask-for-json";
import { extractJson, parsePartialJson } from "../../llm/json-in-text";
import type { Reply } from "../../llm/stream-reply";
import { byModel, setSubtaskOp } from "../../plan/edits";
import { forEachOf } from "../../plan/for-each";
import { graphOf } from "../../plan/graph";
import { applyOps } from "../../plan/ops";
import { type Proposal, proposalFor } from "../../plan/proposal";
import { type Redo, type RevisionRequest, requestText } from "../../plan/revision";
import { isRecord, type Plan, type Subtask } from "../../plan/schema";
import { isManual } from "../../plan/subtask-kind";
import { asList, asText, asTexts, EMPTY_VALUE, field } from "./loose-fields";
import { statedFields } from "./loose-plan";
import { type Fields, recordIn } from "./loose-reply";
import { patchFormat, readPatch } from "./patch";
import { arrayOf, object, text, texts } from "./reply-format";
import { correctionsIn, redosIn, reorderingIn, rewritesIn } from "./revision-edits";

const replacement = { old: text, new: text };

/** What a reply may have besides `reason`, `upsert` and `remove`. */
const OPTIONAL_FIELDS = {
  read: texts,
  assumptions: arrayOf(object(replacement)),
  rewrite: arrayOf(object({ id: text, old: text, new: { ...text, maxLength: 1200 } })),
  redo: arrayOf(object({ id: text, feedback: text })),
  order: texts,
  replaces: { type: "boolean" },
};
export type OptionalField = keyof typeof OPTIONAL_FIELDS;

export function revisionFormat(tools?: readonly KnownTool[], fields: readonly OptionalField[] = []) {
  const { read, ...others } = Object.fromEntries(fields.map((name) => [name, OPTIONAL_FIELDS[name]]));
  // `read` comes first, so that the model says what it lacks before it starts to answer.
  return object({ ...(read && { read }), reason: { ...text, maxLength: 600 }, ...patchFormat(tools), ...others });
}

export interface Revision {
  /** The reply in words: an answer, what the model did, or why it did nothing. */
  reason: string;
  /** Absent if there is nothing to change. */
  proposal?: Proposal;
  /** The proposal is a new version of the last one. */
  replaces?: boolean;
  /** The names of the texts that the model wants to read first. */
  read?: string[];
}

/** The `reason` of a reply that is still arriving. */
export function partialReason(text: string): string {
  const reply = parsePartialJson(text.slice(Math.max(0, text.indexOf("{"))));
  return (isRecord(reply) && asText(reply.reason)) || "";
}

/** A model may reply with a plan instead of a patch. Its list is then treated as `upsert`. */
const LISTS = ["upsert", "subtasks", "steps", "tasks", "add", "update"] as const;

interface ReadOptions {
  tools?: readonly KnownTool[];
  unattended?: boolean;
}

/** Reads a reply against the plan that the model was shown. */
export function readRevision(
  reply: Reply,
  plan: Plan,
  request: RevisionRequest,
  options: ReadOptions = {},
): Parsed<Revision> {
  const found = patchIn(reply);
  if ("problem" in found) return found;
  const reason = asText(field(found.value, "reason")) ?? "";
  const replaces = `${field(found.value, "replaces")}` === "true";
  const read = (asTexts(field(found.value, "read")) ?? []).filter((name) => !EMPTY_VALUE.test(name));
  try {
    return { value: { reason, replaces, read, proposal: proposalIn(found.value, plan, request, reason, options) } };
  } catch (error) {
    if (error instanceof Refusal) return { problem: error.message };
    throw error;
  }
}

function proposalIn(
  reply: Fields,
  plan: Plan,
  request: RevisionRequest,
  reason: string,
  { tools, unattended }: ReadOptions,
): Proposal | undefined {
  const why = joinMessages([requestText(plan, request), reason], "\n");
  const upsert = upsertsIn(reply).map((item) =>
    isRecord(item) ? { ...statedFields(item), tools: field(item, "tools") } : statedFields({ name: item }),
  );
  // An unknown id with no name is a failed rewrite, and must not be added as a new subtask.
  const unknown = upsert.find(({ id, name }) => id !== undefined && name === undefined && !graphOf(plan).get(id))?.id;
  if (unknown !== undefined) {
    throw new Refusal(
      msg("It rewrites {id}, which is not in the plan. A new subtask needs a name.", { id: quote(unknown) }),
    );
  }
  const patched = readPatch({ ...reply, upsert: upsert.map((stated) => withoutUnchanged(stated, plan)) }, plan, {
    isProtected: () => false,
    defaults: { addedBecause: { cause: "revision", reason: why } },
    tools,
  });
  if ("problem" in patched) throw new Refusal(patched.problem);

  const { scope, assumption, passage } = request.kind === "instruction" ? request : {};
  const corrections = correctionsIn(reply, plan, assumption);
  const rewrites = rewritesIn(reply, plan, passage);
  const strays = corrections.length > 0 || rewrites.some(({ subtask = "" }) => !scope?.includes(subtask));
  if (unattended && scope && strays)
    throw new Refusal(msg("It changes more than the selected subtasks and their outcomes."));

  const ops = [...patched.value.ops];
  const after = applyOps(plan, ops).plan;
  const reordering = reorderingIn(reply, after);
  const redos: Redo[] = [];
  for (const { id, feedback } of redosIn(reply, plan)) {
    const subtask = graphOf(after).get(id);
    if (subtask && !unattended && takesFeedback(subtask)) {
      redos.push({ id, feedback });
      ops.push(setSubtaskOp(id, {}));
    } else if (subtask && feedback) {
      ops.push(setSubtaskOp(id, { description: [subtask.description, feedback].filter(Boolean).join("\n\n") }));
    }
  }
  const lists = Object.entries({ corrections, rewrites, redos }).filter(([, list]) => list.length > 0);
  const edits = { ...Object.fromEntries(lists), ...(reordering && { reordering }) };
  if (ops.length === 0 && Object.keys(edits).length === 0) return undefined;
  const change = byModel(why, ops);
  return proposalFor(plan, { cause: "revision", requested: true, request, change, ...edits });
}

/** Whether one call wrote its outcome, and so could write it again. Feedback on any other goes into its description. */
function takesFeedback(subtask: Subtask): boolean {
  return subtask.state === "DONE" && Boolean(subtask.outcome) && !isManual(subtask) && !forEachOf(subtask);
}

export function upsertsIn(patch: Fields): unknown[] {
  return asList(field(patch, ...LISTS));
}

export function patchIn(reply: Reply): Parsed<Fields> {
  const patch = recordIn(reply, ...LISTS, "remove", "delete");
  if ("value" in patch) return patch;
  const { values, unfinished } = extractJson(reply.text);
  if (reply.cutOff || unfinished) return patch;
  const last = values.at(-1);
  if (Array.isArray(last) && last.some(isRecord)) return { value: { upsert: last } };
  return isRecord(last) && field(last, "reason", "upsert", ...Object.keys(OPTIONAL_FIELDS)) !== undefined
    ? { value: last }
    : patch;
}

/** Ignores fields that only repeat the current text, apart from white space. */
function withoutUnchanged(stated: ReturnType<typeof statedFields>, plan: Plan): Fields {
  const was = graphOf(plan).get(stated.id ?? "");
  if (!was) return stated;

  const echoes = (["name", "description", "expectedOutcome"] as const).filter(
    (name) => stated[name] === was[name]?.trim() || stated[name] === singleLine(was[name] ?? ""),
  );
  return { ...stated, ...Object.fromEntries(echoes.map((name) => [name, undefined])) };
}
