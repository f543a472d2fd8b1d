import { joinTranslated, t } from "../base/i18n";
import { atMost } from "../base/messages";
import { quote } from "../base/text";
import type { Plan } from "../plan/schema";
import { OPTIONAL_LINK_PARTS, type REQUIRED_LINK_PARTS, repeatsDocument, sharedPlan } from "./shared-plan";

// The text of the share dialog. Each part of a link has an entry, computed from what the link would contain.

type Always = (typeof REQUIRED_LINK_PARTS)[number];
type Optional = (typeof OPTIONAL_LINK_PARTS)[number];

/** In display order. The dialog shows the title separately. */
const ALWAYS: Record<Exclude<Always, "title">, (plan: Plan) => string | false> = {
  goal: ({ description, expectedOutcome }) => Boolean(description || expectedOutcome) && t("the goal"),
  assumptions: ({ assumptions = [] }) =>
    assumptions.length > 0 &&
    t("{count, plural, one {# assumption} other {# assumptions}}", { count: assumptions.length }),
  approach: ({ summary }) => Boolean(summary) && t("the approach"),
  subtasks: ({ subtasks }) => t("{count, plural, one {# subtask} other {# subtasks}}", { count: subtasks.length }),
  inputs({ inputs = {} }) {
    const names = Object.keys(inputs).filter((name) => inputs[name]);
    return (
      names.length > 0 &&
      t("the text of the {count, plural, one {input} other {inputs}} {names}", {
        count: names.length,
        names: atMost(names.map(quote)),
      })
    );
  },
  settings: ({ settings = {} }) => Object.keys(settings).length > 0 && t("the run's settings"),
};

const OPTIONAL: Record<Optional, (plan: Plan) => { label: string | false; detail: string }> = {
  outcomes({ subtasks, outcome, coverageRounds }) {
    const beside = [
      outcome && t("the answer"),
      t("states"),
      t("caveats"),
      subtasks.some(({ sources }) => sources?.length) && t("the sources read"),
      subtasks.some(({ reason, abandonedBy }) => reason && abandonedBy !== "failure") &&
        t("why a subtask was abandoned or fell short"),
      coverageRounds && t("the gaps found in the answer"),
    ].flatMap((words) => words || []);
    const outcomes = subtasks.filter((subtask) => subtask.outcome);
    return {
      label:
        outcomes.length > 0 &&
        t("Include {count, plural, one {# outcome} other {# outcomes}}", { count: outcomes.length }),
      detail: t("With {parts}.", { parts: beside }),
    };
  },
  notes({ subtasks }) {
    const noted = subtasks.filter(({ revisionNote }) => revisionNote);
    return {
      label: noted.length > 0 && t("Include {count, plural, one {# note} other {# notes}}", { count: noted.length }),
      detail: t("What you wrote on cards for the next revision."),
    };
  },
  documents(plan) {
    const { attachedDocuments = [], subtasks } = plan;
    const count = attachedDocuments.length;
    const names = atMost(attachedDocuments.map(({ name }) => quote(name)));
    const hasTable = subtasks.some((subtask) => repeatsDocument(plan, subtask));
    return {
      label:
        count > 0 && t("Include {count, plural, one {# attached document} other {# attached documents}}", { count }),
      detail: joinTranslated([
        t("The whole text of {names}.", { names }),
        hasTable && t("The table made from its rows, and the answer, are shared only with it."),
      ]),
    };
  },
};

interface LinkContents {
  /** What every link to this plan holds. */
  always: string[];
  /** The optional parts that this plan has, which the sender can add. */
  optional: { part: Optional; label: string; detail: string }[];
}

export function linkContents(plan: Plan): LinkContents {
  const fullest = sharedPlan(plan, Object.fromEntries(OPTIONAL_LINK_PARTS.map((part) => [part, true])));
  return {
    always: Object.values(ALWAYS).flatMap((words) => words(fullest) || []),
    optional: OPTIONAL_LINK_PARTS.flatMap((part) => {
      const { label, detail } = OPTIONAL[part](fullest);
      return label ? { part, label, detail } : [];
    }),
  };
}
