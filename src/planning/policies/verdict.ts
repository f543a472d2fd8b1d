import { msg } from "../../base/messages";
import { excerpt, quote } from "../../base/text";
import { fenced } from "../../engine/executors/coding/agent-prompts";
import { diffMaterial, diffsOfDependencies } from "../../engine/executors/coding/diff-material";
import type { JobContext } from "../../engine/executors/executor";
import { materialFor } from "../../engine/executors/model/executor-material";
import { assignmentOf, readerForTarget } from "../../engine/executors/model/target-reader";
import type { KnownTool } from "../../engine/executors/model/tool-use/tool";
import type { Work } from "../../engine/journal/coding/work";
import { isDropped } from "../../engine/journal/fingerprint";
import type { Execution, PlanState } from "../../engine/journal/state";
import type { ToolCall } from "../../engine/journal/tool-calls/calls";
import type { PromptSection } from "../../engine/reading/prompt-section";
import { isFinished } from "../../engine/status/proposals";
import { askForJson, type Parsed } from "../../llm/ask-for-json";
import type { Reply } from "../../llm/stream-reply";
import type { CodeChange } from "../../plan/code-change";
import { isCodingPlan } from "../../plan/coding";
import { graphOf } from "../../plan/graph";
import { omitUndefined } from "../../plan/records";
import { normalizeKey, type Plan, type Subtask, titleOf } from "../../plan/schema";
import { describeAbilities } from "../prompts/abilities";
import { buildMessages, describeSubtask, outlineLines, outlineOf, type Section } from "../prompts/build-messages";
import { asText, field } from "../replies/loose-fields";
import { recordIn } from "../replies/loose-reply";
import { type PatchResult, type PatchRules, REPLAN_RULES, readPatch, replanFormat } from "../replies/patch";
import { object, oneOf, replyFormat, text } from "../replies/reply-format";
import { toolsField } from "../replies/tools-field";

// Asks the reviewer about one subtask, and parses the verdict.

const ACTIONS = ["continue", "retry", "replan", "final"] as const;

export type Verdict = { reason: string } & (
  | { action: "continue" | "retry" }
  | ({ action: "replan" } & PatchResult)
  | { action: "final"; answer?: string }
);

/** The reason comes first, so that the model has weighed the outcome before it names an action. */
const verdictFormat = (tools: readonly KnownTool[]) =>
  object({ reason: text, action: oneOf(ACTIONS), ...replanFormat(tools), answer: { ...text, maxLength: 1500 } });

const instructionsFor = (
  plan: Plan,
  tools: readonly KnownTool[],
) => `You review one subtask of a plan that is being carried out, and say what happens next. ${describeAbilities(tools, plan)}

- reason: what you found, in a sentence or two. A person reads it.
- action, one of:
  - "continue": the outcome will do and the plan still holds, or nothing would mend the failure. This is the usual one.
  - "retry": the subtask is right and its outcome is not. The executor is given your reason, so say what to do better.
  - "replan": what is now known makes this subtask, or one still to come, the wrong one. Change as little as you can. A subtask that is DONE cannot be changed.
  - "final": ${isCodingPlan(plan) ? "never, since this plan's answer is a branch." : "the goal is already met, and the rest of the plan is not needed."}
${REPLAN_RULES} Both are [] unless you replan.${toolsField(tools).rule}
- answer: with "final", the whole answer to the goal. Leave it "" if the outcome under review is that answer, and with any other action.`;

export async function askForVerdict(state: PlanState, subtask: Subtask, execution: Execution, context: JobContext) {
  const { plan } = state;
  const { models, signal, now, tools, coding } = context;
  const { draft, failure, setbacks, toolCalls, work } = execution;
  const { assignment } = assignmentOf(state, subtask.id, context);
  const name = JSON.stringify(excerpt(titleOf(subtask), 120));
  const whereItIs: Section = (_, shown) =>
    !draft?.outcome || shown.some(({ priority }) => priority === "high")
      ? `Its outcome is the one named ${name}.`
      : `Its outcome, named ${name}, was too long to show and is among the notes. Do not fault it for what notes would leave out.`;
  const sections = [
    outlineOf(plan, subtask),
    setbacks.length > 0 && `# Earlier tries\n${setbacks.map((setback) => `- ${excerpt(setback, 300)}`).join("\n")}`,
    toolCalls.length > 0 && `# Its tool calls\n${callsForReview(toolCalls)}`,
    `# Under review\n${describeSubtask(plan, subtask)}`,
    work ? workForReview(work, draft?.change) : assignment.redo && `The user also asks: ${assignment.redo}`,
    failure ? `It failed. ${failure.reason}` : whereItIs,
  ];
  // An outcome is judged against its inputs. For a failure they are optional, since reading long ones costs calls.
  const given = materialFor(assignment);
  const material: PromptSection[] = [
    ...(draft?.outcome ? given : given.map((item): PromptSection => ({ ...item, priority: "optional" }))),
    ...otherOutcomes(plan, given),
  ];
  if (draft?.outcome) material.push({ tag: "outcome", title: titleOf(subtask), text: draft.outcome, priority: "high" });
  if (coding && work?.change) {
    const diff = await diffMaterial(coding, titleOf(subtask), draft?.change ?? work.change);
    material.push({ ...diff, priority: draft ? "high" : "optional" });
  } else if (coding && draft) material.push(...(await diffsOfDependencies(coding, plan, subtask)));
  const { model, fit } = readerForTarget(state, subtask.id, models.reviewer, context);
  const messages = buildMessages({ instructions: instructionsFor(plan, tools), plan, material, fit, sections, now });
  let listed = new Map<string, string>();
  return askForJson(model, {
    messages(correction, room) {
      listed = outlineLines(plan, room, subtask);
      return messages(correction, room);
    },
    json: replyFormat(models.reviewer, "verdict", verdictFormat(tools)),
    read: (reply) => readVerdict(reply, plan, subtask, { tools, isUnseen: ({ id }) => !listed.has(id) }),
    signal,
  });
}

function workForReview({ checks, messages }: Work, change?: CodeChange): string {
  const check = checks.at(-1);
  return [
    ...messages.filter(({ from }) => from === "user").map(({ text }) => `The user also asks: ${text}`),
    "A coding agent did it. Its outcome is only its own summary, so judge the diff: whether it does the task, and whether it weakens a test.",
    check
      ? `Its check, ${JSON.stringify(check.command)}, ${check.passed ? "passed" : "failed"}. The output, as data:\n${fenced(check.output)}`
      : "No check was run on it.",
    ...(change?.failedCheck
      ? ["Some tests were written before their code. Fault it only for failures that are its own."]
      : []),
  ].join("\n\n");
}

const DENIALS_ARE_FINAL =
  "A denial is the user's decision. No retry or replan can make that call, so do not ask for one to that end.";

/** Lists a subtask's tool calls for the reviewer, with the user's reason for each denial. */
function callsForReview(calls: readonly ToolCall[]): string {
  const lines = calls.map(({ tool, status, input, result = "" }) => {
    const line = `- ${JSON.stringify(tool)}: ${status}`;
    if (status !== "denied") return line;
    return `${line}, with ${excerpt(JSON.stringify(input), 200)}. The executor was told: ${JSON.stringify(excerpt(result, 1200))}`;
  });
  return [...lines, ...(calls.some(({ status }) => status === "denied") ? [DENIALS_ARE_FINAL] : [])].join("\n");
}

const MAX_OUTCOMES = 12;

/** Excerpts of the latest few outcomes, as context. Sending all of them to each review would make the cost quadratic. */
function otherOutcomes(plan: Plan, given: readonly PromptSection[]): PromptSection[] {
  const shown = new Set(given.map(({ title }) => title));
  return graphOf(plan)
    .order.filter((other) => other.outcome && isFinished(plan, other) && !shown.has(titleOf(other)))
    .slice(-MAX_OUTCOMES)
    .map((other) => ({
      tag: "outcome",
      title: `The start of: ${titleOf(other)}`,
      text: excerpt(other.outcome ?? "", 600),
      priority: "optional",
    }));
}

function readVerdict(
  reply: Reply,
  plan: Plan,
  reviewed: Subtask,
  rules: Pick<PatchRules, "tools" | "isUnseen">,
): Parsed<Verdict> {
  if (/^\W*continue\W*$/i.test(reply.text)) return { value: { action: "continue", reason: "" } };
  const read = recordIn(reply, "action", "verdict", "decision");
  if ("problem" in read) return read;
  const fields = read.value;
  const word = asText(field(fields, "action", "verdict", "decision")) ?? "";
  const action = ACTIONS.find((known) => known === normalizeKey(word));
  if (!action)
    return {
      problem: msg("The action {action} is none of {actions}.", { action: quote(word), actions: ACTIONS.join(", ") }),
    };
  const reasons = [field(fields, "reason", "reasoning", "explanation"), field(fields, "feedback")];
  const reason = reasons.flatMap((given) => asText(given) ?? []).join(" ");
  if (action === "final") return { value: { action, reason, answer: asText(field(fields, "answer", "finalanswer")) } };
  if (action !== "replan") return { value: { action, reason } };

  // Keeps the round and the split level, or a replan would reset the limit on splitting.
  const addedBecause = { ...reviewed.addedBecause, cause: "replan" as const, reason };
  const patch = readPatch(fields, plan, {
    isProtected: (subtask) => isFinished(plan, subtask) || isDropped(subtask),
    defaults: omitUndefined({ addedBecause, group: reviewed.group }),
    ...rules,
  });
  return "problem" in patch ? patch : { value: { action, reason, ...patch.value } };
}
