import { count, listOf, quote } from "../base/text";
import type { Plan } from "../plan/schema";
import { OPTIONAL_LINK_PARTS, type REQUIRED_LINK_PARTS, repeatsDocument, sharedPlan } from "./shared-plan";

// The text of the share dialog. Each part of a link has an entry, computed from what the link would contain.

type Always = (typeof REQUIRED_LINK_PARTS)[number];
type Optional = (typeof OPTIONAL_LINK_PARTS)[number];

const counted = (items: readonly unknown[], noun: string) => items.length > 0 && count(items.length, noun);

/** In display order. The dialog shows the title separately. */
const ALWAYS: Record<Exclude<Always, "title">, (plan: Plan) => string | false> = {
  goal: ({ description, expectedOutcome }) => Boolean(description || expectedOutcome) && "the goal",
  assumptions: ({ assumptions = [] }) => counted(assumptions, "assumption"),
  approach: ({ summary }) => Boolean(summary) && "the approach",
  subtasks: ({ subtasks }) => count(subtasks.length, "subtask"),
  inputs({ inputs = {} }) {
    const names = Object.keys(inputs).filter((name) => inputs[name]);
    return names.length > 0 && `the text of the ${names.length === 1 ? "input" : "inputs"} ${listOf(names.map(quote))}`;
  },
  settings: ({ settings = {} }) => Object.keys(settings).length > 0 && "the strategy",
};

const OPTIONAL: Record<Optional, (plan: Plan) => { what: string | false; detail: string }> = {
  outcomes({ subtasks, outcome, coverageRounds }) {
    const beside = [
      outcome && "the answer",
      "states",
      "caveats",
      subtasks.some(({ sources }) => sources?.length) && "the sources read",
      subtasks.some(({ reason, abandonedBy }) => reason && abandonedBy !== "failure") &&
        "why a subtask was abandoned or fell short",
      coverageRounds && "the gaps found in coverage",
    ].flatMap((words) => words || []);
    const outcomes = subtasks.filter((subtask) => subtask.outcome);
    return { what: counted(outcomes, "outcome"), detail: `With ${listOf(beside, beside.length)}.` };
  },
  notes({ subtasks }) {
    const noted = subtasks.filter(({ revisionNote }) => revisionNote);
    return { what: counted(noted, "note"), detail: "What you wrote on cards for the next revision." };
  },
  documents(plan) {
    const { attachedDocuments = [], subtasks } = plan;
    const names = listOf(attachedDocuments.map(({ name }) => quote(name)));
    const hasTable = subtasks.some((subtask) => repeatsDocument(plan, subtask));
    return {
      what: counted(attachedDocuments, "attached document"),
      detail: `The whole text of ${names}.${hasTable ? " The table made from its rows, and the answer, are shared only with it." : ""}`,
    };
  },
};

interface LinkContents {
  /** What every link to this plan holds. */
  always: string[];
  /** The optional parts that this plan has, which the sender can add. */
  optional: { part: Optional; what: string; detail: string }[];
}

export function linkContents(plan: Plan): LinkContents {
  const fullest = sharedPlan(plan, Object.fromEntries(OPTIONAL_LINK_PARTS.map((part) => [part, true])));
  return {
    always: Object.values(ALWAYS).flatMap((words) => words(fullest) || []),
    optional: OPTIONAL_LINK_PARTS.flatMap((part) => {
      const { what, detail } = OPTIONAL[part](fullest);
      return what ? { part, what, detail } : [];
    }),
  };
}
