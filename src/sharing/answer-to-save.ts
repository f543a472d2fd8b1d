import { translate } from "../base/i18n";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import type { PlanState } from "../engine/journal/state";
import { caveatsOf } from "../engine/status/caveats";
import { type LinkCheck, linkCheckForAnswer, linkCheckForOutcome } from "../engine/status/link-check";
import { lastWrittenAnswer, shownAnswerOf } from "../engine/status/shown-answer";
import { hasFailed, statusOf } from "../engine/status/subtask-status";
import { graphOf } from "../plan/graph";
import { labelledOutcome } from "../plan/sample";
import { shownTitleOf } from "../plan/schema";
import { type Source, sourcesOf, sourcesOfAnswer } from "../plan/sources";

/** An answer or an outcome with all that a file of it may hold. No writer sees any more of the plan. */
export interface AnswerToSave {
  title: string;
  /** Markdown. A sample's text starts with its label. */
  text: string;
  /** In the reader's language, since a worker cannot translate what the page's state holds. */
  caveats: readonly string[];
  sources: readonly Source[];
  check: LinkCheck;
}

/** The answer that the editor shows. If it is out of date, its first caveat says so. */
export function shownAnswerToSave(state: PlanState): AnswerToSave {
  const { plan } = state;
  const { text = "", caveats = [], outOfDate } = shownAnswerOf(plan) ?? {};
  const sources = outOfDate ? [] : sourcesOfAnswer(plan);
  return {
    title: shownTitleOf(plan),
    text,
    caveats: caveats.map(translate),
    sources,
    check: linkCheckForAnswer(state),
  };
}

/** The answer, or a subtask's outcome. Refuses one that is missing or out of date, since a script would not notice. */
export function currentAnswerToSave(state: PlanState, subtaskId?: string): AnswerToSave {
  if (subtaskId !== undefined) return outcomeToSave(state, subtaskId);
  const shown = shownAnswerOf(state.plan);
  if (!shown) throw new Refusal(msg("The plan has no answer yet. Run it first."));
  if (shown.outOfDate && lastWrittenAnswer(state.plan) === state.plan.previousAnswer)
    throw new Refusal(msg("The plan was run again, and has no new answer yet. Finish that run first."));
  if (shown.outOfDate)
    throw new Refusal(msg("The answer is out of date: the plan has changed since it was written. Run it again first."));
  if (!shown.text.trim()) throw new Refusal(msg("The plan is done, but its last subtask has no written outcome."));
  return shownAnswerToSave(state);
}

function outcomeToSave(state: PlanState, id: string): AnswerToSave {
  const { plan } = state;
  const subtask = graphOf(plan).get(id);
  if (!subtask) throw new Refusal(msg("The plan has no subtask with the id {id}.", { id: quote(id) }));
  const title = shownTitleOf(subtask);
  const text = labelledOutcome(subtask);
  if (hasFailed(subtask))
    throw new Refusal(
      msg("{name} failed, so it has no outcome. Run it again, or keep its last reply.", { name: quote(title) }),
    );
  if (subtask.state !== "DONE" || !text?.trim())
    throw new Refusal(msg("{name} has no outcome yet.", { name: quote(title) }));
  if (!statusOf(plan, subtask).settled) {
    throw new Refusal(
      msg("The outcome of {name} is out of date: what it was made from has changed. Run the plan again first.", {
        name: quote(title),
      }),
    );
  }
  const caveats = caveatsOf(plan, subtask).texts.map(translate);
  return { title, text, caveats, sources: sourcesOf(subtask), check: linkCheckForOutcome(state, subtask) };
}
