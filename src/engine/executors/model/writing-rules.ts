import { type Length, WORDS } from "../../../plan/length";
import { SECTIONS_MARK } from "../../status/joined-answer";

// What a model is told about the length and the form of its result.

/** What the page can draw, for the planner and for whoever writes text that the user reads. */
export const DRAWABLE =
  "Markdown tables, fenced code that names its language, LaTeX maths (between $$ lines, or \\( \\) within a sentence), and diagrams in a mermaid fence (flowchart, sequenceDiagram, stateDiagram-v2, classDiagram, erDiagram, gantt, pie, mindmap, timeline, xychart or quadrantChart)";

const FORMS = `The reader's page draws ${DRAWABLE}. Use one where it is asked for or clearer than prose. In a diagram, quote labels that have punctuation, and set no colours or styles. Write no table of contents and no HTML.`;

const ANSWER_LENGTHS: Record<Length, string> = {
  brief: "Unless the goal states a length, be brief: the essentials, in about 300 words.",
  standard: "Be as long as the goal needs, and no longer. If it states a length, keep to that.",
  long: "Unless the goal states a length, be thorough: give the detail, reasons and examples, in 2,000 words or more if the subject has that much in it. Do not pad.",
};

export function answerRules(length: Length): string {
  return `You write the final answer. The person who set the goal reads only what you write, so make it complete in itself. ${ANSWER_LENGTHS[length]}\n${FORMS}`;
}

export function stepRules(length: Length): string {
  return `Others do the rest of the plan, so do this step only. Give them all that they need from it, in up to about ${WORDS[length].step} words unless the task or the goal calls for more, as a complete list does.`;
}

export function sectionRules(heading: string, length: Length): string {
  return `You write one section of the answer, under the heading ${JSON.stringify(heading)}. The person who set the goal reads it word for word, so write finished text, and never mention the plan, its steps or its outcomes.
Others write the other sections, the opening and the conclusion. So keep to your subject and start on it at once: no heading or title, no introduction to the whole, and no closing summary. Do not point to another section by its place or number. Subheadings start at ###.
A length, table, formula or diagram that the goal asks for is for the whole answer: give only what your task calls for. Unless your task states a length, write about ${WORDS[length].section} words, or your share of a length that the goal states.
${FORMS}`;
}

const FRAME_WORDS: Record<Length, number> = { brief: 50, standard: 150, long: 250 };

export const FRAME_TASK = "Write the opening and the conclusion of the answer to the goal.";

export function frameRules(length: Length): string {
  return `The outcomes above are its sections, in order. They are put between your two parts as they are, so do not copy or rewrite them, and add no fact or figure that they lack. Reply in this form:
- A title, as a # heading, and the opening: the main finding first, then what the reader needs in order to read on. No table of contents.
- A line with only ${SECTIONS_MARK}
- A ## heading that no section has, and the conclusion: what follows from the sections together, and what to do next. If they contradict each other, say so here.
Each part takes up to about ${FRAME_WORDS[length]} words, and fewer if the sections are short or the goal's length leaves no room.`;
}
