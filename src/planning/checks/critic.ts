import { msg } from "../../base/messages";
import { excerpt } from "../../base/text";
import type { KnownTool } from "../../engine/executors/model/tool-use/tool";
import { CRITERIA, type CriticFinding, type Critique, findingKey } from "../../engine/journal/finding";
import { isDropped } from "../../engine/journal/fingerprint";
import { goalWithAssumptions } from "../../engine/reading/goal";
import { readerFor } from "../../engine/reading/reader";
import { whyNotApplicable } from "../../engine/status/proposals";
import { askForJson, type Parsed } from "../../llm/ask-for-json";
import { extractJson } from "../../llm/json-in-text";
import type { Model } from "../../llm/model";
import type { Reply } from "../../llm/stream-reply";
import { byModel, setSubtaskOp } from "../../plan/edits";
import { forEachOf } from "../../plan/for-each";
import { graphOf } from "../../plan/graph";
import { claimId, slug } from "../../plan/ids";
import type { Op } from "../../plan/ops";
import { addedSubtasks } from "../../plan/ops";
import { type Proposal, proposalFor } from "../../plan/proposal";
import { omitUndefined } from "../../plan/records";
import { sharedGroup } from "../../plan/regroup";
import { isRecord, normalizeKey, type Plan, type Subtask } from "../../plan/schema";
import { joinedParts } from "../../plan/sections";
import { describeAbilities } from "../prompts/abilities";
import { buildMessages } from "../prompts/build-messages";
import { asList, asText, asTexts, EMPTY_VALUE, field } from "../replies/loose-fields";
import { type Fields, recordIn } from "../replies/loose-reply";
import { REPLAN_RULES, readPatch, replanFormat, resolveId } from "../replies/patch";
import { arrayOf, object, oneOf, replyFormat, text, texts } from "../replies/reply-format";
import { hasWorkLeft } from "./checks";
import { critiqueOf } from "./critique";

// Asks a second model, the critic, to review a plan before it runs.

const MAX_FINDINGS = 12;

const questionsFor = (
  plan: Plan,
  tools: readonly KnownTool[] = [],
) => `You criticise a plan before it is carried out. ${describeAbilities(tools, plan)} Ask three questions:

- "complete": do the subtasks together cover the whole goal?
- "independent": do two of them do the same work?
- "verifiable": can each be judged done or not, by its expected outcome?

Give findings: only what would make the result worse, the gravest first, and [] for a sound plan. Leave subtasks that are DONE alone. Each finding has:
- check: the question that it answers.
- ids: the subtasks that it is about, or [] for something that the plan lacks.
- message: what is wrong, in a sentence or two. A person reads it, so call subtasks by their names.`;

const FIXES = `${REPLAN_RULES}
These two are the smallest change that mends this finding alone. Both are [] if you know of none. Have whatever needs a new subtask wait for it.`;

const NOTES_TASK =
  "Find what the plan leaves undone, subtasks that do the same work, and expected outcomes that cannot be checked. That needs the id and the gist of every subtask, and the whole line of any that seems at fault.";

interface CritiqueOptions {
  model: Model;
  signal: AbortSignal;
  now: number;
  tools?: readonly KnownTool[];
}

/** Rejects with a `ModelFault` if no reply can be read. */
export async function askForCritique(plan: Plan, { model, signal, now, tools }: CritiqueOptions): Promise<Critique> {
  // A small model is not asked for fixes, and its schema allows only existing subtask ids.
  const finding = model.small
    ? { check: oneOf(CRITERIA), ids: arrayOf(oneOf(plan.subtasks.map(({ id }) => id))), message: text }
    : { check: oneOf(CRITERIA), ids: texts, message: text, ...replanFormat() };
  const instructions = model.small ? questionsFor(plan, tools) : `${questionsFor(plan, tools)}\n${FIXES}`;
  const inputs = Object.keys(plan.inputs ?? {});
  const sections = [
    inputs.length > 0 && `# Inputs that are given\n${JSON.stringify(inputs)}`,
    joinedParts(plan).length > 0 && "Code joins the sections into the answer, and adds an opening and a conclusion.",
    plan.subtasks.some(forEachOf) && "A subtask with forEach runs for each row, and code builds its whole table.",
  ];
  const material = [{ tag: "plan", title: "The subtasks, one a line", text: listing(plan) }] as const;
  const reader = readerFor(model, { goal: goalWithAssumptions(plan), task: NOTES_TASK, signal });
  const { value } = await askForJson(reader.model, {
    messages: buildMessages({ instructions, plan, material, fit: reader.fit, sections, now }),
    json: replyFormat(model, "critique", object({ findings: arrayOf(object(finding)) })),
    read: (reply) => readFindings(reply, plan),
    signal,
  });
  return critiqueOf(plan, value);
}

/** Every subtask, since a critic that saw only some would report the rest as missing. */
function listing(plan: Plan): string {
  const lines = graphOf(plan)
    .order.filter((subtask) => !isDropped(subtask))
    .map(
      ({
        id,
        name,
        description,
        expectedOutcome,
        dependsOn,
        inScope,
        outOfScope,
        assignee,
        tools,
        section,
        forEach,
        state,
      }) =>
        JSON.stringify({
          ...{ id, name, dependsOn, inScope, outOfScope, assignee, tools, section, forEach },
          description: description && excerpt(description, 600),
          expectedOutcome: excerpt(expectedOutcome ?? "", 300),
          state: state === "DONE" ? state : undefined,
        }),
    );
  return lines.join("\n");
}

const LISTS = ["findings", "issues", "problems"] as const;
const MESSAGES = ["message", "problem", "issue", "finding", "reason", "description", "text"];

function itemsIn(reply: Reply): Parsed<unknown[]> {
  if (/^\s*(?:```\w*\s*)?\[\s*\]/.test(reply.text)) return { value: [] };
  const read = recordIn(reply, ...LISTS);
  if ("value" in read) return { value: asList(field(read.value, ...LISTS)) };
  const bare = reply.cutOff ? undefined : extractJson(reply.text).values.findLast(Array.isArray);
  return bare?.some(isRecord) ? { value: bare } : read;
}

function readFindings(reply: Reply, plan: Plan): Parsed<CriticFinding[]> {
  const items = itemsIn(reply);
  if ("problem" in items) return items;
  const stated = items.value.flatMap((item) => {
    const fields = isRecord(item) ? item : { message: item };
    const message = MESSAGES.map((name) => asText(field(fields, name))).find(Boolean);
    return message ? [{ fields, message: excerpt(message, 600) }] : [];
  });
  if (stated.length === 0 && items.value.length > 0) return { problem: msg("No finding has a message.") };

  const taken = new Set(plan.subtasks.map(({ id }) => id));
  const byKey = new Map<string, CriticFinding>();
  for (const { fields, message } of stated) {
    const subjects = subjectsIn(fields, plan);
    if (EMPTY_VALUE.test(message) || (subjects.length > 0 && !subjects.some(hasWorkLeft))) continue;
    const said = normalizeKey(asText(field(fields, "check", "criterion", "type", "kind")) ?? "");
    const check = CRITERIA.find((criterion) => said.includes(criterion.slice(0, 6))) ?? "other";
    const ids = subjects.map(({ id }) => id);
    const key = findingKey(check, message, ...ids);
    if (byKey.has(key)) continue;
    byKey.set(key, omitUndefined({ key, check, ids, message, fix: fixIn(fields, plan, subjects, message, taken) }));
    if (byKey.size === MAX_FINDINGS) break;
  }
  return { value: [...byKey.values()] };
}

/** The subtasks that a finding is about. Unknown or ambiguous references are skipped. */
function subjectsIn(fields: Fields, plan: Plan): Subtask[] {
  const references = asTexts(field(fields, "ids", "subtaskids", "subtasks", "subtaskid", "subtask")) ?? [];
  const subjects = references.flatMap((reference) => graphOf(plan).get(resolveId(reference, plan.subtasks)) ?? []);
  return [...new Set(subjects)];
}

function fixIn(
  fields: Fields,
  plan: Plan,
  subjects: Subtask[],
  reason: string,
  taken: Set<string>,
): Proposal | undefined {
  const nested = field(fields, "fix", "patch");
  const given = isRecord(nested) ? nested : fields;
  const group = sharedGroup(subjects);
  // Only these two fields: `readPatch` would treat a finding's "subtasks" as subtasks to add.
  const patch = readPatch({ upsert: field(given, "upsert"), remove: field(given, "remove") }, plan, {
    isProtected: (subtask) => !hasWorkLeft(subtask),
    defaults: { addedBecause: { cause: "fix", reason }, ...(group.length > 0 && { group }) },
  });
  if ("problem" in patch || patch.value.ops.length === 0) return undefined;
  const change = byModel(reason, withUniqueIds(patch.value.ops, taken));
  const about = subjects[0]?.id;
  const fix = proposalFor(plan, omitUndefined({ cause: "fix" as const, change, requested: true, about }));
  return whyNotApplicable(plan, fix) ? undefined : fix;
}

/** Each fix is written as if it were the only one, so two may give their new subtasks the same id. */
function withUniqueIds(ops: readonly Op[], taken: Set<string>): Op[] {
  const added = addedSubtasks(ops);
  const ids = new Map(added.map(({ id, name }) => [id, claimId(slug(name, "subtask"), taken)]));
  const own = (id: string) => ids.get(id) ?? id;
  return ops.map((op) => {
    if (op.type === "add-subtask") {
      return { ...op, subtask: { ...op.subtask, id: own(op.subtask.id), dependsOn: op.subtask.dependsOn.map(own) } };
    }
    const rewires = op.type === "set-subtask" && op.fields.dependsOn;
    return rewires ? setSubtaskOp(op.id, { ...op.fields, dependsOn: rewires.map(own) }) : op;
  });
}
