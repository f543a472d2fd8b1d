import { memo } from "../../base/memo";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote, singleLine } from "../../base/text";
import { applyOps, type Op } from "../../plan/ops";
import { type Plan, type Subtask, titleOf } from "../../plan/schema";
import { type AnswerPart, joinedParts, sectionOf } from "../../plan/sections";
import { answerFingerprint } from "../journal/fingerprint";
import { answerOf } from "./answer";
import { fitMarkdown, headingKey } from "./fit-markdown";

// An answer that code joins from outcomes. A model writes only its frame: the opening and the conclusion.

/** The line that stands for the sections in the model's reply. */
export const SECTIONS_MARK = "[SECTIONS]";
const MARK_LINE = /^[ \t*_`<[{(\\-]*[[<{][ \t]*sections?(?: go here)?[ \t/*_`>\]})\\-]*$|^SECTIONS$/im;
const HEADING_LINE = /^#{1,6} .*/gm;

/** The parts that have text, as they stand in the answer. */
const placedParts = memo((plan: Plan): (AnswerPart & { text: string })[] => {
  const parts = joinedParts(plan);
  // Each is replaced once it is placed, so that a label which an earlier part was given is taken too.
  const texts = parts.map(({ subtask }) => subtask.outcome?.toLowerCase() ?? "");
  return parts.flatMap(({ subtask, heading }, index) => {
    const text = fitMarkdown(subtask.outcome ?? "", {
      depth: 3,
      titles: [heading, titleOf(subtask)],
      isTaken: (label) => texts.some((other, at) => at !== index && other.includes(label)),
    });
    texts[index] = text.toLowerCase();
    return text ? { subtask, heading, text } : [];
  });
});

/** Neighbours with the same heading, such as the parts of a section that was split, share it. */
const bodyOf = memo((plan: Plan): string =>
  placedParts(plan)
    .map(({ heading, text }, index, parts) =>
      heading === parts[index - 1]?.heading ? text : `## ${escapedHeading(heading)}\n\n${text}`,
    )
    .join("\n\n"),
);

export function escapedHeading(heading: string): string {
  return singleLine(heading).replace(/[\\`*_[\]<]|~(?=~)|&(?=#?\w+;)|(?<= )#(?=#*$)/g, "\\$&");
}

/** The whole answer, from a model's reply with the opening and the conclusion. Without one, it is the sections alone. */
export function joinAnswer(plan: Plan, reply = ""): string {
  const body = bodyOf(plan);
  const lowerCase = body.toLowerCase();
  const frame = splitFrame(reply, plan);
  const opening = fitMarkdown(frame.opening, {
    depth: /^\s*#/.test(frame.opening) ? 1 : 2,
    isTaken: (label) => lowerCase.includes(label),
  });
  const conclusion = fitMarkdown(frame.conclusion, {
    depth: 2,
    isTaken: (label) => lowerCase.includes(label) || (label.includes("-") && opening.toLowerCase().includes(label)),
  });
  // With no heading of its own, a conclusion would read as the end of the last section.
  const rule = conclusion && !conclusion.startsWith("#") && "---";
  return [opening, body, rule, conclusion].filter(Boolean).join("\n\n");
}

/** The answer while its frame streams: the opening, and once that has ended, the sections and the conclusion so far. */
export function joinStreamed(plan: Plan, reply: string): string {
  const mark = MARK_LINE.exec(reply.slice(0, reply.lastIndexOf("\n") + 1));
  if (!mark) return reply.replace(/\n\[[A-Z]*\]?$/, "\n");
  return `${reply.slice(0, mark.index)}${bodyOf(plan)}\n\n${reply.slice(mark.index + mark[0].length).trimStart()}`;
}

/** A model may leave the mark out, or write the sections again in its place. Those copies are dropped. */
function splitFrame(reply: string, plan: Plan): { opening: string; conclusion: string } {
  const keys = new Set(placedParts(plan).map(({ heading }) => headingKey(heading)));
  const headings = Array.from(reply.matchAll(HEADING_LINE), ({ 0: line, index }) => ({
    at: index,
    isCopy: !line.startsWith("# ") && keys.has(headingKey(line.replace(/^#+ /, ""))),
  }));
  const around = (from: number, to = from) => ({
    opening: reply.slice(0, from),
    conclusion: reply.slice(to).replace(new RegExp(MARK_LINE, "gim"), ""),
  });
  const firstCopy = headings.find(({ isCopy }) => isCopy);
  const mark = MARK_LINE.exec(reply);
  if (mark) return around(Math.min(mark.index, firstCopy?.at ?? mark.index), mark.index);
  const last = headings.at(-1);
  if (firstCopy) return around(firstCopy.at, last?.isCopy ? reply.length : last?.at);
  if (last && last.at > 0) return around(last.at);
  const lastParagraph = reply.trimEnd().lastIndexOf("\n\n");
  const hasTwoParagraphs = lastParagraph > 0 && reply.slice(0, lastParagraph).replace(HEADING_LINE, "").trim() !== "";
  return around(hasTwoParagraphs ? lastParagraph : reply.length);
}

export function emptySectionCaveats(plan: Plan): string[] {
  const placed = new Set(placedParts(plan).map(({ subtask }) => subtask));
  return joinedParts(plan)
    .filter(({ subtask }) => sectionOf(subtask) && !placed.has(subtask))
    .map(({ heading }) => msg("The section {heading} has no text, so it is left out.", { heading: quote(heading) }));
}

interface Span {
  from: number;
  to: number;
}

/** Where each part's outcome lies in the answer. The rest is a heading, the opening or the conclusion. */
export function sectionSpans(plan: Plan): (Span & { subtask: Subtask })[] {
  const answer = answerOf(plan);
  if (answer === undefined) return [];
  let searched = Math.max(0, answer.indexOf(bodyOf(plan)));
  return placedParts(plan).flatMap(({ subtask, text }) => {
    const before = answer.indexOf(`\n\n${text}`, searched);
    if (before < 0) return [];
    searched = before + 2 + text.length;
    return { subtask, from: before + 2, to: searched };
  });
}

/**
 * `ops`, which reword or move sections, and one more that joins the answer again. It keeps its opening and conclusion,
 * and stays up to date with no call.
 */
export function withRejoin(plan: Plan, ops: readonly Op[]): Op[] {
  const answer = answerOf(plan);
  const after = applyOps(plan, ops).plan;
  const isPart = (op: Op) => "id" in op && placedParts(plan).some(({ subtask }) => subtask.id === op.id);
  if (!ops.some(isPart) || !answer?.includes(bodyOf(plan))) return [...ops];
  const outcome = answer.replace(bodyOf(plan), () => bodyOf(after));
  return [...ops, { type: "set-plan", fields: { outcome, fingerprint: answerFingerprint(after) } }];
}

/**
 * The section that an edited answer differs in, with its new text. Throws a `Refusal` if the edit reaches a heading or a
 * second section, since the next join would lose or repeat it.
 */
export function editedSection(plan: Plan, edited: string): { id: string; outcome: string } | undefined {
  const answer = answerOf(plan) ?? "";
  for (const { subtask, from, to } of sectionSpans(plan)) {
    const rest = edited.slice(from);
    if (!edited.startsWith(answer.slice(0, from)) || !rest.endsWith(answer.slice(to))) continue;
    return { id: subtask.id, outcome: rest.slice(0, rest.length - (answer.length - to)) };
  }
  if (!answer.includes(bodyOf(plan)) || edited.includes(bodyOf(plan))) return undefined;
  throw new Refusal(
    msg(
      "A passage reaches past the text of one section. Rewrite each section on its own, and rename or remove one through its subtask.",
    ),
  );
}
