import { Refusal } from "../../base/refusal";
import { listOf, quote } from "../../base/text";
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
      if (was === undefined) throw new Refusal(`The plan has no assumption ${quote(quoted)}.`);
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
  if (from === undefined) throw new Refusal("The selected passage has changed since, so it cannot be rewritten.");
  return { ...passage, from };
}

function quotedPassage(plan: Plan, reference: string, text: string): Passage {
  const id = resolveId(reference, plan.subtasks);
  const isAnswer = reference === "" || (!graphOf(plan).get(id) && /answer/i.test(reference));
  const place = isAnswer ? {} : { subtask: id };
  const name = isAnswer ? "the answer" : `the outcome of ${quote(id)}`;
  const source = sourceOf(plan, place);
  if (!source) throw new Refusal(`It rewrites ${name}, which is missing or out of date.`);
  const from = text ? onlyIndexOf(source, text) : 0;
  if (from !== undefined) return { ...place, from, text: text || source };
  const advice = source.includes(text) ? "more than once. Quote more of it." : "nowhere. Copy it exactly.";
  throw new Refusal(`In ${name}, ${quote(text)} occurs ${advice}`);
}

/** `plan` already has the reply's patch, with its new sections in place. */
export function reorderingIn(reply: Fields, plan: Plan): Reordering | undefined {
  const was = joinedParts(plan).map(({ subtask }) => subtask.id);
  const is = orderIn(reply, plan.subtasks).filter((id) => was.includes(id));
  if (is.length === 0) return undefined;
  const missing = was.filter((id) => !is.includes(id));
  if (missing.length > 0) throw new Refusal(`Its order lacks ${listOf(missing.map(quote))}. List every section.`);
  return is.some((id, place) => id !== was[place]) ? { was, is } : undefined;
}

export function redosIn(reply: Fields, plan: Plan): Redo[] {
  const feedbackById = new Map<string, string>();
  for (const { id: reference, feedback } of itemsIn(reply, "redo").filter(({ id }) => id)) {
    const id = resolveId(reference, plan.subtasks);
    if (!graphOf(plan).get(id)) throw new Refusal(`It redoes ${quote(id)}, which is not in the plan.`);
    feedbackById.set(id, [feedbackById.get(id), feedback].filter(Boolean).join("\n"));
  }
  return Array.from(feedbackById, ([id, feedback]) => ({ id, feedback }));
}
