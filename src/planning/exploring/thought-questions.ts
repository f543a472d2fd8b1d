import { msg } from "../../base/messages";
import { excerpt } from "../../base/text";
import type { KnownTool } from "../../engine/executors/model/tool-use/tool";
import { askForJson, type Parsed } from "../../llm/ask-for-json";
import { extractJson } from "../../llm/json-in-text";
import type { Model, Question } from "../../llm/model";
import type { Reply } from "../../llm/stream-reply";
import { omitUndefined } from "../../plan/records";
import { isRecord } from "../../plan/schema";
import { scoreOf, type Thought } from "../../plan/thoughts";
import { hasSameWords } from "../../plan/words";
import { describeAbilities } from "../prompts/abilities";
import { buildMessages, type PromptParts } from "../prompts/build-messages";
import { asFraction, asList, asText, field } from "../replies/loose-fields";
import { recordIn } from "../replies/loose-reply";
import { arrayOf, object, oneOf, replyFormat, text } from "../replies/reply-format";

// The two questions that grow a tree of thoughts: what could come next, and how good is it?

/** The context that every prompt of one search shares. */
export interface Topic extends Omit<PromptParts, "instructions"> {
  aim: "the goal" | "the subtask to explore";
  /** The tools that every step would have. */
  tools?: readonly KnownTool[];
}

export interface QuestionOptions extends Pick<Question, "signal" | "onSetback"> {
  model: Model;
  topic: Topic;
}

type Idea = Pick<Thought, "name" | "description" | "expectedOutcome">;

export interface Ideas {
  ideas: Idea[];
  /** Names for the plan and for its closing subtask, in the goal's language. */
  title?: string;
  closing?: string;
}

export type Rating = Pick<Thought, "ratings" | "reason"> & { score: number };

const SENTENCE = { ...text, maxLength: 160 };

function stepsSection(thoughts: readonly Thought[]): string | false {
  const lines = thoughts.map(
    ({ name, description }, at) => `${at + 1}. ${name}${description ? `: ${description}` : ""}`,
  );
  return lines.length > 0 && `# Steps so far\n${lines.join("\n")}`;
}

export function askForIdeas(
  before: readonly Thought[],
  { branches, depth }: { branches: number; depth: number },
  { model, topic, ...question }: QuestionOptions,
) {
  const first = before.length === 0;
  // A small model struggles with extra fields, and is slow to write them.
  const naming = first && !model.small;
  const instructions = [
    `You look for the best way to reach ${topic.aim}, one step at a time. A way has at most ${depth} steps, and after them one more writes the answer from their outcomes. ${describeAbilities(topic.tools)}\n`,
    first
      ? `- thoughts: ${branches} first steps, each the start of a truly different approach.`
      : `- thoughts: up to ${branches} different candidates for step ${before.length + 1}. Each builds on the steps so far and repeats none. Give [] only if the answer can be written now.`,
    "  They are alternatives, of which only one will be done. Each has a title of a few words that starts with a verb, and a description of one sentence that says what it does.",
    !model.small && "  Its expectedOutcome says how to tell that it is done.",
    naming && "- title: a title for the whole, ten words at most.",
    naming && "- closing: a name for the step that writes the answer, whichever approach is taken.",
  ];
  // Asked for a "name", a small model gives a person's.
  const idea = object({
    title: { ...text, maxLength: 80 },
    description: SENTENCE,
    ...(!model.small && { expectedOutcome: text }),
  });
  const thoughts = { ...arrayOf(idea), minItems: branches, maxItems: branches };
  return askForJson(model, {
    ...question,
    messages: buildMessages({
      ...topic,
      instructions: instructions.filter(Boolean).join("\n"),
      sections: [...topic.sections, stepsSection(before)],
    }),
    json: replyFormat(model, "thoughts", object({ thoughts, ...(naming && { title: text, closing: text }) })),
    read: (reply) => readIdeas(reply, before, branches),
  });
}

const LISTS = ["thoughts", "nextthoughts", "steps", "approaches", "options", "candidates", "subtasks"] as const;

function readIdeas(reply: Reply, before: readonly Thought[], limit: number): Parsed<Ideas> {
  const read = recordIn(reply, ...LISTS);
  const fields = "value" in read ? read.value : { thoughts: extractJson(reply.text).values.findLast(Array.isArray) };
  const list = field(fields, ...LISTS);
  if ("problem" in read && list === undefined) return read;

  const given = asList(list);
  const ideas: Idea[] = [];
  for (const idea of given.flatMap((item) => ideaIn(item) ?? [])) {
    if (ideas.length === limit) break;
    if (![...before, ...ideas].some(({ name }) => name === idea.name || hasSameWords(name, idea.name)))
      ideas.push(idea);
  }
  if (ideas.length === 0 && before.length === 0) return { problem: msg("The reply has no thought with a name.") };
  if (ideas.length === 0 && given.length > 0) return { problem: msg("The reply has no step that is new.") };
  return { value: { ideas, title: shortText(fields.title, 80), closing: shortText(fields.closing, 80) } };
}

function ideaIn(item: unknown): Idea | undefined {
  const fields = isRecord(item) ? item : { name: item };
  const said = field(fields, "name", "action", "title", "thought", "step", "approach");
  const description = field(fields, "description", "details") ?? said;
  const name = shortText(said ?? description, 100);
  if (!name) return undefined;
  return omitUndefined({
    name,
    description: shortText(description, 1000) === name ? undefined : shortText(description, 1000),
    expectedOutcome: shortText(field(fields, "expectedoutcome", "outcome"), 1000),
  });
}

function shortText(value: unknown, length: number): string | undefined {
  const said = asText(value);
  return said && excerpt(said, length);
}

/** Without an enum, a small model rates out of five, ten or a hundred without saying which. */
const TENTHS = oneOf(Array.from({ length: 11 }, (_, tenths) => (tenths / 10).toFixed(1)));

/** Never retried: an unreadable rating gets a fallback score, which costs less than asking again. */
export async function askForRating(
  before: readonly Thought[],
  { name, description }: Thought,
  { model, topic, ...question }: QuestionOptions,
): Promise<Parsed<Rating>> {
  const instructions = `You rate one possible step toward ${topic.aim}. Be strict, since it competes with others. ${describeAbilities(topic.tools)}

- reason: one sentence on its main strength or weakness.
- progress: how much nearer it brings the answer, after any steps so far, from 0 (not at all) to 1.
- feasibility: how surely it can be done, from 0 (impossible) to 1.
- risk: how likely it is to mislead or to come to nothing, from 0 (safe) to 1.`;
  const sections = [...topic.sections, stepsSection(before), `# Step to rate\n${name}\n${description ?? ""}`.trim()];
  const messages = buildMessages({ ...topic, instructions, sections });
  const rating = model.small ? TENTHS : { type: "number" };
  const reply = await model.ask({
    ...question,
    prompt: (room) => ({ messages: messages("", room) }),
    json: replyFormat(
      model,
      "score",
      object({ reason: SENTENCE, progress: rating, feasibility: rating, risk: rating }),
    ),
  });
  return readRating(reply);
}

const CRITERIA = ["progress", "feasibility", "risk"] as const;

function readRating(reply: Reply): Parsed<Rating> {
  const read = recordIn(reply, ...CRITERIA);
  if ("problem" in read) {
    // A single overall score is less than was asked for, but still usable.
    const score = asFraction(/\bscore\W{1,4}([\d.]*\d(?: ?%| ?\/ ?\d+)?)/i.exec(reply.cutOff ? "" : reply.text)?.[1]);
    return score === undefined ? read : { value: { score } };
  }
  const given = CRITERIA.map((criterion) => asFraction(field(read.value, criterion)));
  const [progress, feasibility, risk] = given;
  if (progress === undefined || feasibility === undefined || risk === undefined) {
    return {
      problem: msg("The reply gives no {field} from 0 to 1.", { field: CRITERIA[given.indexOf(undefined)] ?? "" }),
    };
  }
  const ratings = { progress, feasibility, risk };
  const reason = shortText(field(read.value, "reason", "reasoning", "explanation"), 400);
  return { value: omitUndefined({ score: scoreOf(ratings), ratings, reason }) };
}
