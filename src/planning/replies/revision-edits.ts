import { atMost, msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import { sourceOf } from "../../engine/status/rewrites";
import { graphOf } from "../../plan/graph";
import { locate, onlyIndexOf, type Passage, type Rewrite } from "../../plan/passage";
import type { Correction, Redo, Reordering } from "../../plan/revision";
import { isRecord, normalizeKey, type Plan } from "../../plan/schema";
import { joinedParts } from "../../plan/sections";
import { asList, asText, field } from "./loose-fields";
import type { Fields } from "./loose-reply";
import { orderIn, resolveId } from "./patch";

// What a revision may change besides subtasks. Each reader throws a `Refusal` that tells the model what to mend.

function itemsIn(reply: Fields, name: string) {
  return asList(field(reply, name))
    .filter(isRecord)
    .map((item) => {
      const [id = "", was = "", is = "", feedback = ""] = ["id", "old", "new", "feedback"].map((key) =>
        asText(field(item, key)),
      );
      return { id, was, is, feedback };
    });
}

export function correctionsIn(reply: Fields, { assumptions = [] }: Plan, selected?: string): Correction[] {
  return itemsIn(reply, "assumptions")
    .filter(({ was, is }) => was !== is)
    .map(({ was: quoted, is }) => {
      const was = quoted && (assumptions.find((text) => normalizeKey(text) === normalizeKey(quoted)) ?? selected);
      if (was === undefined)
        throw new Refusal(msg("The plan has no assumption {assumption}.", { assumption: quote(quoted) }));
      return { was, is };
    })
    .filter(({ was, is }) => was !== is);
}

export function rewritesIn(reply: Fields, plan: Plan, selected?: Passage): Rewrite[] {
  return itemsIn(reply, "rewrite")
    .filter(({ was, is }) => was !== is)
    .map(({ id, was, is }) => {
      const isSelected = selected && (was === "" || was === selected.text);
      return { ...(isSelected ? current(plan, selected) : quotedPassage(plan, id, was)), replacement: is };
    })
    .filter(({ text, replacement }) => text !== replacement);
}

function current(plan: Plan, passage: Passage): Passage {
  const from = locate(sourceOf(plan, passage) ?? "", passage);
  if (from === undefined) throw new Refusal(msg("The selected passage has changed since, so it cannot be rewritten."));
  return { ...passage, from };
}

function quotedPassage(plan: Plan, reference: string, text: string): Passage {
  const id = resolveId(reference, plan.subtasks);
  const isAnswer = reference === "" || (!graphOf(plan).get(id) && /answer/i.test(reference));
  const place = isAnswer ? {} : { subtask: id };
  const source = sourceOf(plan, place);
  if (!source) {
    throw new Refusal(
      isAnswer
        ? msg("It rewrites the answer, which is missing or out of date.")
        : msg("It rewrites the outcome of {id}, which is missing or out of date.", { id: quote(id) }),
    );
  }
  const from = text ? onlyIndexOf(source, text) : 0;
  if (from !== undefined) return { ...place, from, text: text || source };
  const values = { isAnswer, id: quote(id), passage: quote(text) };
  throw new Refusal(
    source.includes(text)
      ? msg(
          "In {isAnswer, select, true {the answer} other {the outcome of {id}}}, {passage} occurs more than once. Quote more of it.",
          values,
        )
      : msg(
          "In {isAnswer, select, true {the answer} other {the outcome of {id}}}, {passage} occurs nowhere. Copy it exactly.",
          values,
        ),
  );
}

/** `plan` already has the reply's patch, with its new sections in place. */
export function reorderingIn(reply: Fields, plan: Plan): Reordering | undefined {
  const was = joinedParts(plan).map(({ subtask }) => subtask.id);
  const is = orderIn(reply, plan.subtasks).filter((id) => was.includes(id));
  if (is.length === 0) return undefined;
  const missing = was.filter((id) => !is.includes(id));
  if (missing.length > 0)
    throw new Refusal(msg("Its order lacks {ids}. List every section.", { ids: atMost(missing.map(quote)) }));
  return is.some((id, place) => id !== was[place]) ? { was, is } : undefined;
}

export function redosIn(reply: Fields, plan: Plan): Redo[] {
  const feedbackById = new Map<string, string>();
  for (const { id: reference, feedback } of itemsIn(reply, "redo").filter(({ id }) => id)) {
    const id = resolveId(reference, plan.subtasks);
    if (!graphOf(plan).get(id)) throw new Refusal(msg("It redoes {id}, which is not in the plan.", { id: quote(id) }));
    feedbackById.set(id, [feedbackById.get(id), feedback].filter(Boolean).join("\n"));
  }
  return Array.from(feedbackById, ([id, feedback]) => ({ id, feedback }));
}
