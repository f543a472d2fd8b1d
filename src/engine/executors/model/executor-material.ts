import { english } from "../../../base/format-message";
import { memo } from "../../../base/memo";
import { firstLines } from "../../../base/text";
import { type AttachedDocument, namePagesWithoutText } from "../../../plan/background";
import { type DocumentMode, documentModeOf } from "../../../plan/document-use";
import { forEachOf } from "../../../plan/for-each";
import { graphOf, reachableFrom } from "../../../plan/graph";
import { type Plan, type Subtask, titleOf } from "../../../plan/schema";
import { joinedParts, sectionOf } from "../../../plan/sections";
import { sourcesOf } from "../../../plan/sources";
import { inputsOf, isDropped } from "../../journal/fingerprint";
import { wholeDocument } from "../../reading/documents";
import { goalOf } from "../../reading/goal";
import { titleOfPassage } from "../../reading/passages";
import type { PromptSection } from "../../reading/prompt-section";
import { passagesFor } from "../../reading/search-documents";
import { lastSubtasks } from "../../status/answer";
import { storedCaveats } from "../../status/caveats";

export interface PromptRecipient {
  plan: Plan;
  /** Absent for the call that merges the last subtasks' outcomes into the answer. */
  subtask?: Subtask;
  writesAnswer: boolean;
  /** Use the short prompt, which suits a small model. */
  short?: boolean;
}

export const MAX_PASSAGES = { full: 10, short: 2 };

/** A subtask's source material. Documents come first, because calls share them and providers cache a prompt's start. */
export function materialFor(recipient: PromptRecipient): PromptSection[] {
  if (writesFrame(recipient)) return joinedMaterial(recipient.plan);
  const { required, optional } = outcomesFor(recipient);
  const outcome = (other: Subtask): PromptSection => ({
    tag: "outcome",
    title: titleOf(other),
    text: outcomeText(other, isReadByUser(recipient)),
  });
  return [
    ...documentsRead(recipient, "whole").map(wholeDocument),
    ...passagesIn(recipient),
    ...inputsRead(recipient).map(wholeInput),
    ...required.map(outcome),
    ...optional.map((other): PromptSection => ({ ...outcome(other), priority: "optional" })),
  ];
}

/** Whether this is the call that writes the opening and the conclusion of an answer that code joins. */
export function writesFrame({ plan, subtask }: Pick<PromptRecipient, "plan" | "subtask">): boolean {
  return !subtask && joinedParts(plan).length > 0;
}

/** Whether the reply goes into the answer as it is, and so must cite its sources. */
export function isReadByUser({ subtask, writesAnswer }: PromptRecipient): boolean {
  return writesAnswer || (subtask !== undefined && sectionOf(subtask) !== undefined && !forEachOf(subtask));
}

/** A table's header and first rows. They are enough to introduce it, and all of it may take a million tokens. */
const FRAME_TABLE_LINES = 22;

function joinedMaterial(plan: Plan): PromptSection[] {
  const describeRest = (rest: number) =>
    english(
      "[{rest, plural, one {# more row} other {# more rows}} follow. You have not seen them, so claim nothing about the table as a whole.]",
      { rest },
    );
  return joinedParts(plan).map(({ subtask, heading }) => {
    const outcome = forEachOf(subtask)
      ? firstLines(subtask.outcome?.split("\n") ?? [], FRAME_TABLE_LINES, describeRest).join("\n")
      : subtask.outcome;
    return { tag: "outcome", title: heading, text: outcomeText({ ...subtask, outcome }, false) };
  });
}

const asDocuments = memo(
  (inputs: NonNullable<Plan["inputs"]>) =>
    new Map(Object.entries(inputs).map(([name, text]) => [name, { name, text }])),
);

/** The inputs that a subtask consumes, as documents: each may have been read from a PDF. */
export function inputsRead({ plan, subtask }: Pick<PromptRecipient, "plan" | "subtask">): AttachedDocument[] {
  if (!subtask || !plan.inputs) return [];
  const documents = asDocuments(plan.inputs);
  return inputsOf(plan, subtask).flatMap(([name]) => documents.get(name) ?? []);
}

const wholeInput = memo((input: AttachedDocument): PromptSection => {
  const pages = namePagesWithoutText(input);
  const { title, text } = wholeDocument(input);
  return { tag: "input", title, text: pages ? `[No text could be read from ${pages}.]\n\n${text}` : text };
});

export function documentsRead(
  { plan, subtask }: Pick<PromptRecipient, "plan" | "subtask">,
  mode: DocumentMode,
): AttachedDocument[] {
  return (subtask && plan.attachedDocuments?.filter(({ name }) => documentModeOf(subtask, name) === mode)) ?? [];
}

/** The outcomes for the prompt. The answer's writer also gets indirect dependencies as optional, nearest first. */
export function outcomesFor({ plan, subtask, writesAnswer }: PromptRecipient): {
  required: Subtask[];
  optional: Subtask[];
} {
  if (writesFrame({ plan, subtask })) return { required: joinedParts(plan).map((part) => part.subtask), optional: [] };
  const graph = graphOf(plan);
  const direct = subtask ? graph.dependenciesOf(subtask.id) : lastSubtasks(plan);
  if (!writesAnswer) return { required: [...direct], optional: [] };
  // Also require the dependencies of a subtask that was abandoned or only adds to the answer: it omits their content.
  const required = reachableFrom(direct, (other) =>
    isDropped(other) || other.partOfAnswer ? graph.dependenciesOf(other.id) : [],
  );
  const all = reachableFrom(required, ({ id }) => graph.dependenciesOf(id));
  if (!subtask) for (const other of plan.subtasks) all.add(other);
  return { required: [...required], optional: [...all].filter((other) => !required.has(other)) };
}

function passagesIn(recipient: PromptRecipient): PromptSection[] {
  const { plan, subtask, short } = recipient;
  const searched = documentsRead(recipient, "search");
  if (!subtask || searched.length === 0) return [];
  const { name, description, expectedOutcome, inScope = [], mustInclude = [] } = subtask;
  const queries = [[name, description, expectedOutcome, ...inScope, ...mustInclude].join(" "), goalOf(plan)];
  const documentNames = searched.map((document) => document.name);
  return passagesFor(plan.attachedDocuments ?? [], queries, MAX_PASSAGES[short ? "short" : "full"], documentNames).map(
    (passage) => ({ tag: "document", title: titleOfPassage(passage), text: passage.text }),
  );
}

function outcomeText(subtask: Subtask, withSources: boolean): string {
  if (isDropped(subtask)) return "This subtask was abandoned and has no outcome. Do without it.";
  if (subtask.state !== "DONE" || !subtask.outcome) return "This subtask has no outcome.";
  const sources = withSources ? sourcesOf(subtask) : [];
  return [
    subtask.outcome,
    sources.length > 0 && `Sources: ${JSON.stringify(sources)}`,
    ...storedCaveats(subtask).map((caveat) => `Caveat: ${caveat}`),
  ]
    .filter(Boolean)
    .join("\n\n");
}
