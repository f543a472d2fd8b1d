import type { Clock } from "../../base/clock";
import { timestamp } from "../../base/clock";
import { excerpt } from "../../base/text";
import type { KnownTool } from "../../engine/executors/model/tool-use/tool";
import { describeDocument, wholeDocument } from "../../engine/reading/documents";
import { type PromptSection, totalTokens, withOptional } from "../../engine/reading/prompt-section";
import { askForJson, type JsonQuestion } from "../../llm/ask-for-json";
import type { Model } from "../../llm/model";
import { type Message, promptTokens, type Usage } from "../../llm/prompt";
import type { AttachedDocument, RecalledPassage } from "../../plan/background";
import type { CodingSettings } from "../../plan/coding";
import { documentModeOf, documentUseFor } from "../../plan/document-use";
import { forEachOf } from "../../plan/for-each";
import type { Length } from "../../plan/length";
import { DEFAULT_MAX_SUBTASKS } from "../../plan/limits";
import { omitUndefined, without } from "../../plan/records";
import { repairGraph } from "../../plan/repair-graph";
import type { Plan, Subtask } from "../../plan/schema";
import { recalledMaterial } from "../prompts/build-messages";
import { withSectionScopes, withSources } from "../replies/answer-fields";
import { tableSamples } from "../replies/answer-rules";
import { asTexts } from "../replies/loose-fields";
import type { Outline } from "../replies/loose-plan";
import { previewPlanReply, readPlanReply } from "../replies/plan-reply";
import { keepKnownTools } from "../replies/tools-field";
import { CODING_PLAN_JSON, codingPlannerMessages, forAgent } from "./coding-planner";
import { planJson, plannerMessages } from "./planner-prompt";
import { smallPlanJson, smallPlannerMessages, withoutCopies } from "./small-planner";

export interface PlannerOptions {
  model: Model;
  clock: Clock;
  newId(): string;
  signal: AbortSignal;
  maxSubtasks?: number;
  length?: Length;
  /** Set for work in a repository, which `model` must be able to read. Every subtask is then an agent's. */
  coding?: CodingSettings;
  /** The tools that subtasks could call. Any other that the planner names is dropped. */
  tools?: readonly KnownTool[];
  documents?: readonly AttachedDocument[];
  /** Passages and earlier plans to show the planner, best first within each kind. The plan records those that fitted. */
  recalled?: readonly RecalledPassage[];
  /** Gets the plan so far, always as a valid graph, while the reply streams. */
  onPreview?: (plan: Plan) => void;
  onSetback?: (message: string) => void;
}

export async function generatePlan(goal: string, options: PlannerOptions): Promise<{ plan: Plan; usage: Usage }> {
  const { model, clock, signal, maxSubtasks = DEFAULT_MAX_SUBTASKS, onPreview, onSetback, coding } = options;
  const id = options.newId();
  const createdAt = timestamp(clock);
  const planFrom = ({ name, subtasks, ...rest }: Outline): Plan => ({
    ...rest,
    id,
    name: excerpt(name ?? goal, 80),
    description: goal,
    state: "TODO",
    createdAt,
    ...(coding && { settings: omitUndefined({ ...coding }) }),
    subtasks: subtasks.map((subtask) => ({
      ...(coding ? forAgent(subtask) : withoutInventions(subtask, goal, options)),
      createdAt,
    })),
  });

  const { compose, recalled, whole, ...request } = requestFor(goal, maxSubtasks, options);
  let shown: RecalledPassage[] = [];
  let seen = 0;
  const { value, usage } = await askForJson(model, {
    ...request,
    messages(correction, room) {
      const isWhole = whole.length > 0 && promptTokens({ messages: compose(correction, whole, room) }) <= room;
      const excerpts = recalledMaterial(recalled);
      const material = isWhole ? [...whole, ...excerpts.filter(({ tag }) => tag !== "document")] : excerpts;
      return withOptional(material, room, (fitting, omitted) => {
        shown = recalled.filter((_, index) => !omitted.includes(excerpts[index] as PromptSection));
        return { messages: compose(correction, fitting, room) };
      }).messages;
    },
    signal,
    onSetback,
    onText(text) {
      // Each preview parses the whole text again, so wait until a word has ended.
      const added = text.slice(text.length < seen ? 0 : seen);
      seen = text.length;
      const outline = /[ ,}，。]/.test(added) ? previewPlanReply(text) : undefined;
      if (!outline) return undefined;
      if (outline.subtasks.length > maxSubtasks) return "enough";
      onPreview?.(planFrom({ ...outline, subtasks: repairGraph(outline.subtasks).subtasks }));
      return undefined;
    },
  });
  return { plan: { ...planFrom(value), ...(shown.length > 0 && { recalledForPlanning: shown }) }, usage };
}

interface PlannerRequest extends Pick<JsonQuestion<Outline>, "json" | "read"> {
  recalled: readonly RecalledPassage[];
  /** The full documents, shown instead of their passages if they fit. */
  whole: readonly PromptSection[];
  compose(correction: string, material: readonly PromptSection[], room: number): Message[];
}

/** About 50 pages. Planning comes before any estimate or approval, so its cost is capped. */
const MAX_DOCUMENT_TOKENS = 40_000;

function requestFor(goal: string, maxSubtasks: number, options: PlannerOptions): PlannerRequest {
  const { model, clock, coding, recalled = [], documents = [] } = options;
  if (model.small) return smallRequest(goal, maxSubtasks, options);
  if (!coding) return fullRequest(goal, maxSubtasks, clock.now(), options);
  return {
    recalled,
    whole: documents.map(wholeDocument),
    compose: (correction, material) => codingPlannerMessages(goal, maxSubtasks, correction, coding, material),
    json: CODING_PLAN_JSON,
    read: (reply) => readPlanReply(reply, maxSubtasks),
  };
}

function fullRequest(goal: string, maxSubtasks: number, now: number, options: PlannerOptions): PlannerRequest {
  const { recalled = [], tools, length, documents = [] } = options;
  const whole = documents.map(wholeDocument);
  return {
    recalled,
    whole: totalTokens(whole) <= MAX_DOCUMENT_TOKENS ? whole : [],
    compose(correction, shown, room) {
      const unseen = documents.filter((document) => !shown.includes(wholeDocument(document)));
      const material = [...tableSamples(unseen), ...shown];
      return plannerMessages(goal, maxSubtasks, now, correction, {
        material,
        tools,
        documents,
        length,
        room,
      });
    },
    json: planJson(documents),
    read(reply) {
      const read = readPlanReply(reply, maxSubtasks);
      if ("problem" in read) return read;
      const sourced = withSources(read.value.subtasks, { attachedDocuments: [...documents] });
      if ("problem" in sourced) return sourced;
      const subtasks = withSectionScopes(withoutLoneSection(sourced.value));
      return { value: { ...read.value, subtasks } };
    },
  };
}

/** A plan that ends in its only section is better off with a last subtask that writes the whole answer. */
function withoutLoneSection(subtasks: Subtask[]): Subtask[] {
  const last = subtasks.filter(({ id }) => !subtasks.some(({ dependsOn }) => dependsOn.includes(id)));
  const isLone = last.length === 1 && subtasks.every((subtask) => subtask === last[0] || !subtask.section);
  return isLone ? subtasks.map((subtask) => without(subtask, ["section"])) : subtasks;
}

function smallRequest(
  goal: string,
  maxSubtasks: number,
  { recalled = [], documents = [] }: PlannerOptions,
): PlannerRequest {
  const sizes = documents.map(
    (document): PromptSection => ({ tag: "document", title: document.name, text: describeDocument(document) }),
  );
  return {
    // Only the best of each kind: with more, a small model loses track of the goal.
    recalled: recalled.filter((item) => item === recalled.find(({ from }) => from === item.from)),
    whole: [],
    compose: (correction, material) => smallPlannerMessages(goal, maxSubtasks, correction, [...sizes, ...material]),
    json: smallPlanJson(maxSubtasks, goal),
    read(reply) {
      const read = readPlanReply(reply, maxSubtasks);
      return "value" in read ? withoutCopies(read.value, goal, maxSubtasks) : read;
    },
  };
}

/**
 * Drops what the planner made up: tools and documents that do not exist, and required phrases that are not in the goal,
 * which would only make a good outcome fail.
 */
function withoutInventions(subtask: Subtask, goal: string, { tools, documents = [] }: PlannerOptions): Subtask {
  // A table is right even if no row has one of the labels that the goal lists.
  const phrases = forEachOf(subtask) ? undefined : subtask.mustInclude;
  const demanded = phrases?.filter((phrase) => goal.toLowerCase().includes(phrase.toLowerCase()));
  const documentUse = documentUseFor(documents, (name) => documentModeOf(subtask, name));
  return omitUndefined({
    ...subtask,
    documentUse,
    tools: keepKnownTools(subtask.tools, tools),
    mustInclude: asTexts(demanded),
  });
}
