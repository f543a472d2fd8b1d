import { msg } from "../../base/messages";
import type { JobContext } from "../../engine/executors/executor";
import type { KnownTool } from "../../engine/executors/model/tool-use/tool";
import { goalWithAssumptions } from "../../engine/reading/goal";
import { readerFor } from "../../engine/reading/reader";
import { askForJson, type Parsed } from "../../llm/ask-for-json";
import type { Reply } from "../../llm/stream-reply";
import { omitUndefined } from "../../plan/records";
import { isRecord, normalizeKey, type Plan, type Subtask } from "../../plan/schema";
import { joinedParts } from "../../plan/sections";
import { MAX_NEW_SUBTASKS } from "../../plan/strategy";
import { describeAbilities } from "../prompts/abilities";
import { buildMessages, outlineOf } from "../prompts/build-messages";
import { asFraction, asList, asText, asTexts, EMPTY_VALUE, field } from "../replies/loose-fields";
import { loosePlan } from "../replies/loose-plan";
import { type Fields, recordIn } from "../replies/loose-reply";
import { arrayOf, object, oneOf, replyFormat, SUBTASK, text, texts } from "../replies/reply-format";
import { keepKnownTools, toolsField } from "../replies/tools-field";

// Asks how much of the goal an answer covers, and parses the reply.

const PRIORITIES = ["critical", "high", "medium", "low"];

export interface Evaluation {
  coverage: number;
  criticalGaps: string[];
  optionalGaps: string[];
  /** Highest priority first. Their ids and dependencies are unchecked. */
  suggestions: { subtask: Subtask; gap?: string }[];
}

/** The gaps come first, so that the model has looked for them before it gives a score. */
const evaluationFormat = (tools: readonly KnownTool[], isJoined: boolean) =>
  object({
    criticalGaps: texts,
    optionalGaps: texts,
    coverage: { type: "number" },
    subtasks: arrayOf(
      object({
        ...SUBTASK,
        ...toolsField(tools).schema,
        ...(isJoined && { section: text }),
        priority: oneOf(PRIORITIES),
        targetGap: text,
      }),
    ),
  });

const instructionsFor = (
  tools: readonly KnownTool[],
) => `You judge how much of a goal an answer covers, and plan the work that would fill its gaps. ${describeAbilities(tools)}

- criticalGaps: what the goal asks for and the answer lacks or gets wrong, a short phrase each, or [].
- optionalGaps: what would make it better, but can be done without, or [].
- coverage: the share of the goal that the answer meets, from 0 to 1.
- subtasks: up to ${MAX_NEW_SUBTASKS} new ones that fill the gaps, or []. None repeats a subtask of the plan. Where one of those found nothing, take another route, such as the primary source or the local language. Each has a new id, a name, a description, an expectedOutcome, dependsOn (the ids whose outcomes it needs), a priority and the targetGap that it fills.${toolsField(tools).rule}`;

const SECTION_RULE =
  "\nEach new subtask writes one more section of the answer, so it also has section: the heading to put over it.";

export function askForEvaluation(plan: Plan, answer: string, { models, signal, now, tools }: JobContext) {
  const material = [{ tag: "outcome", title: "The answer so far", text: answer }] as const;
  const task = "Judge how much of the goal the answer covers. That needs every point that it makes, in brief.";
  const { model, fit } = readerFor(models.reviewer, {
    goal: goalWithAssumptions(plan),
    task,
    signal,
    slots: models.slots,
  });
  const isJoined = joinedParts(plan).length > 0;
  return askForJson(model, {
    messages: buildMessages({
      instructions: instructionsFor(tools) + (isJoined ? SECTION_RULE : ""),
      plan,
      material,
      fit,
      sections: [outlineOf(plan)],
      now,
    }),
    json: replyFormat(models.reviewer, "coverage", evaluationFormat(tools, isJoined)),
    read: (reply) => readEvaluation(reply, tools),
    signal,
  });
}

/** Matches "no gaps" written as an item of the list, but not a real gap such as "No prices are given". */
const NO_GAP =
  /^(none\b(?! of)|(there (are|is) )?no (\w+ ){0,2}gaps?\b|(暂?无|没有)(明显|关键|重大|的)*(缺口|缺失|遗漏|。?$))/i;

const SCORES = ["coverage", "overallcoverage", "coveragescore", "score"] as const;

function readEvaluation(reply: Reply, tools: readonly KnownTool[]): Parsed<Evaluation> {
  const read = recordIn(reply, ...SCORES);
  if ("problem" in read) return read;
  const fields = read.value;
  const coverage = asFraction(field(fields, ...SCORES));
  if (coverage === undefined) return { problem: msg("The coverage is not a number from 0 to 1.") };
  const gaps = (...names: string[]) =>
    (asTexts(field(fields, ...names)) ?? []).filter((gap) => !EMPTY_VALUE.test(gap) && !NO_GAP.test(gap));
  const criticalGaps = gaps("criticalgaps");
  const optionalGaps = gaps("optionalgaps", "gaps").filter((gap) => !criticalGaps.includes(gap));
  return { value: { coverage, criticalGaps, optionalGaps, suggestions: suggestionsIn(fields, tools) } };
}

function suggestionsIn(fields: Fields, known: readonly KnownTool[]): Evaluation["suggestions"] {
  const items = asList(field(fields, "subtasks", "newsubtasks", "steps", "tasks")).map((item) =>
    isRecord(item) ? item : { name: item },
  );
  const rank = (item: Fields = {}) => {
    const known = PRIORITIES.indexOf(normalizeKey(asText(field(item, "priority")) ?? ""));
    return known < 0 ? PRIORITIES.indexOf("medium") : known;
  };
  return (loosePlan({ subtasks: items })?.subtasks ?? [])
    .map(({ id, name, description, expectedOutcome, dependsOn, state, tools, section }, index) => ({
      subtask: omitUndefined({
        id,
        name,
        description,
        expectedOutcome,
        dependsOn,
        state,
        section,
        tools: keepKnownTools(tools, known),
      }),
      gap: asText(field(items[index] ?? {}, "targetgap", "gap")),
      rank: rank(items[index]),
    }))
    .filter(({ subtask }) => subtask.name !== "")
    .sort((a, b) => a.rank - b.rank);
}
