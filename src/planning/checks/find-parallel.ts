import { joinMessages, msg } from "../../base/messages";
import { excerpt, quote } from "../../base/text";
import type { LivePlan } from "../../engine/journal/live-plan";
import { goalWithAssumptions } from "../../engine/reading/goal";
import { readerFor } from "../../engine/reading/reader";
import { proposeOrRefuse } from "../../engine/status/proposals";
import { askForJson, type Parsed } from "../../llm/ask-for-json";
import type { Model } from "../../llm/model";
import type { Reply } from "../../llm/stream-reply";
import { impliedDependencies } from "../../plan/data-flow";
import { byModel } from "../../plan/edits";
import { type Dependency, graphOf } from "../../plan/graph";
import { type Proposal, proposalFor } from "../../plan/proposal";
import { isRecord, type Plan, type Subtask, titleOf } from "../../plan/schema";
import { buildMessages } from "../prompts/build-messages";
import { asText, field } from "../replies/loose-fields";
import { statedFields } from "../replies/loose-plan";
import { readPatch, resolveId } from "../replies/patch";
import { arrayOf, object, replyFormat, text, texts } from "../replies/reply-format";
import { patchIn, type Revision, upsertsIn } from "../replies/revision-reply";

const INSTRUCTIONS = `You find the subtasks of a plan that can run in parallel. Its dependencies came from the order of a list, so many wait for a subtask whose result they do not need. You change dependencies, and nothing else.

- reason: what can now run side by side, in a sentence. If every dependency is needed, say why and leave upsert empty.
- upsert: each subtask whose dependencies change, with its id and the ids of all that it must wait for. Keep a dependency if it needs that result, or if both change the same thing. Keep those under "fixed". Leave a subtask that has a state as it is.

When a subtask no longer waits for the one before it, it may still need what that one waited for, and a later subtask may need both: list those.`;

const FORMAT = object({
  reason: text,
  upsert: { ...arrayOf(object({ id: text, dependsOn: { ...texts, maxItems: 8 } })), maxItems: 12 },
});

/** Enough to tell what a subtask needs. Descriptions are not rewritten, so they can be truncated. */
const MAX_DESCRIPTION_LENGTH = 400;
const REASON_PREFIX = msg("You asked what can run in parallel.");

interface ParallelOptions {
  model: Model;
  signal: AbortSignal;
  /** The dependencies that the plan's author stated explicitly, which are never removed. */
  stated?: readonly Dependency[];
}

const isOpen = ({ state }: Subtask) => state === "TODO" || state === "IN_PROGRESS";

/** Whether any unfinished subtask has a dependency. */
export function canParallelise({ subtasks }: Plan): boolean {
  return subtasks.some((subtask) => isOpen(subtask) && subtask.dependsOn.length > 0);
}

export function isParallelProposal({ change }: Proposal): boolean {
  return change.reason?.startsWith(REASON_PREFIX) === true;
}

/** Asks a model to propose changes to dependencies only. There is no `id` if it found none to change. */
export async function proposeParallel(
  live: LivePlan,
  { model, signal, stated = [] }: ParallelOptions,
): Promise<Revision & { id?: string }> {
  const { plan } = live.state;
  const fixed = fixedDependencies(plan, stated);
  const lines = graphOf(plan).order.map((subtask) => lineOf(subtask, fixed.get(subtask.id)));
  const task = "Find subtasks that wait for one whose outcome they do not need. That needs the whole line of both.";
  const reader = readerFor(model, { goal: goalWithAssumptions(plan), task, signal });
  const { value } = await askForJson<Revision>(reader.model, {
    messages: buildMessages({
      instructions: INSTRUCTIONS,
      plan,
      material: [{ tag: "plan", title: "The subtasks, one a line", text: lines.join("\n") }],
      fit: reader.fit,
      sections: ["# Request\nFind what can run in parallel."],
      now: live.clock.now(),
    }),
    json: replyFormat(model, "revision", FORMAT),
    read: (reply) => readReply(reply, plan, fixed),
    signal,
  });
  signal.throwIfAborted();
  const { proposal } = value;
  if (!proposal) return value;
  const id = await live.transact((transaction) =>
    proposeOrRefuse(transaction, proposal, msg("The plan was edited meanwhile.")),
  );
  return { ...value, id };
}

/** For each subtask, the dependencies that must stay: those stated explicitly, and the producers of what it consumes. */
function fixedDependencies(plan: Plan, stated: readonly Dependency[]): Map<string, string[]> {
  const consumed = impliedDependencies(plan.subtasks.map((subtask) => ({ ...subtask, dependsOn: [] })));
  const fixed = new Map<string, string[]>();
  for (const { from, to } of [...stated, ...consumed]) {
    if (graphOf(plan).get(to)?.dependsOn.includes(from)) fixed.set(to, [...(fixed.get(to) ?? []), from]);
  }
  return fixed;
}

function lineOf(subtask: Subtask, fixed?: string[]): string {
  const { id, description, group, dependsOn, state } = subtask;
  return JSON.stringify({
    id,
    name: titleOf(subtask),
    description: description && excerpt(description, MAX_DESCRIPTION_LENGTH),
    group,
    dependsOn,
    fixed,
    ...(!isOpen(subtask) && { state }),
  });
}

function readReply(reply: Reply, plan: Plan, fixed: ReadonlyMap<string, string[]>): Parsed<Revision> {
  const found = patchIn(reply);
  if ("problem" in found) return found;
  const reason = asText(field(found.value, "reason")) ?? "";
  const upsert = [];
  for (const { id: given, name, dependsOn } of upsertsIn(found.value).filter(isRecord).map(statedFields)) {
    const id = resolveId(given ?? name ?? "", plan.subtasks);
    if (!graphOf(plan).get(id))
      return { problem: msg("{id} is not in the plan, and no subtask may be added.", { id: quote(id) }) };
    if (dependsOn) upsert.push({ id, dependsOn: [...(fixed.get(id) ?? []), ...dependsOn] });
  }
  const patched = readPatch({ upsert }, plan, { isProtected: (subtask) => !isOpen(subtask), defaults: {} });
  if ("problem" in patched) return patched;
  const { ops } = patched.value;
  if (ops.length === 0) return { value: { reason } };
  const change = byModel(joinMessages([REASON_PREFIX, reason], "\n"), ops);
  return { value: { reason, proposal: proposalFor(plan, { cause: "revision", requested: true, change }) } };
}
