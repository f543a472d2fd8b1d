import { t, translate } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { excerpt, quote } from "../../../base/text";
import type { PlanState } from "../../../engine/journal/state";
import { openProposals } from "../../../engine/status/open-proposals";
import { currentParts, effectOf, whyNotApplicable } from "../../../engine/status/proposals";
import { placeNewCards } from "../../../layout/place-new-cards";
import { graphOf } from "../../../plan/graph";
import type { ProposalPart } from "../../../plan/proposal";
import { type Plan, type Position, type Subtask, shownTitleOf } from "../../../plan/schema";
import type { CardFacts } from "./card-facts";
import { layoutCache } from "./layout-cache";

export interface Diff {
  parts: ProposalPart[];
  /** The ids of the parts that accepting would skip, because they are unticked or no longer apply. */
  left: ReadonlySet<string>;
  /** The plan that accepting would give. New cards have no position yet. */
  after: Plan;
  /** The proposal, or the pair of versions. The new cards' positions are cached on this object's identity. */
  proposed: { id: string };
  /** The diff compares two versions, so its changes have already happened. */
  compared?: boolean;
}

/** The diff of the proposal that was open in a past state. */
export function openProposalDiff(state: PlanState): Diff | undefined {
  const [proposed] = openProposals(state);
  if (!proposed || whyNotApplicable(state.plan, proposed)) return undefined;
  const { after, left } = effectOf(state.plan, proposed);
  return { proposed, parts: currentParts(state.plan, proposed), left: new Set(left), after };
}

/** The parts that have a card to be drawn on, by id. */
export function drawableParts(plan: Plan, { parts }: Diff): Map<string, ProposalPart> {
  const exists = (id: string) => graphOf(plan).get(id) !== undefined;
  return new Map(parts.filter(({ id, kind }) => exists(id) !== (kind === "added")).map((part) => [part.id, part]));
}

const placements = layoutCache<Map<string, Position>>();

/**
 * The plan's subtasks plus those that the proposal would add, positioned so that they fit. Unticked parts are placed
 * too, so that no card jumps while the user chooses.
 */
export function withProposed(plan: Plan, { proposed }: Diff, parts: ReadonlyMap<string, ProposalPart>): Subtask[] {
  const added = [...parts.values()].flatMap(({ kind, after }) =>
    kind === "added" && after ? { ...after, position: undefined } : [],
  );
  const remaining = plan.subtasks.flatMap((subtask) => {
    const part = parts.get(subtask.id);
    return !part ? subtask : part.after ? { ...subtask, dependsOn: part.after.dependsOn } : [];
  });
  const positions = placements(proposed, plan.subtasks, () =>
    placeNewCards(plan, { subtasks: [...remaining, ...added] }, { keepRemoved: true }),
  );
  return [...plan.subtasks, ...added].map((subtask) =>
    positions.has(subtask.id) ? { ...subtask, position: positions.get(subtask.id) } : subtask,
  );
}

/** The facts that a part of the diff overrides on its card. */
export function diffFacts({ id, kind, before, after }: ProposalPart, diff: Diff): Partial<CardFacts> {
  const leftOut = diff.left.has(id);
  const facts = { diff: kind, leftOut, compared: diff.compared };
  if (kind !== "changed" || leftOut || !before || !after) return facts;
  const text = changeSummary(before, graphOf(diff.after).get(id) ?? after, diff);
  return {
    ...facts,
    name: shownTitleOf(after),
    consumes: after.consumes?.join(", "),
    produces: after.produces?.join(", "),
    ...(text !== undefined && { text: excerpt(text, 160) }),
  };
}

/** Describes the most important change, since a card has only two lines. */
function changeSummary(before: Subtask, after: Subtask, { after: plan, compared }: Diff): string | undefined {
  if (after.state === "ABANDONED" && before.state !== "ABANDONED") {
    const reason = translate(after.reason ?? "");
    return compared ? t("Abandoned. {reason}", { reason }) : t("Would be abandoned. {reason}", { reason });
  }
  if (after.description !== before.description) return after.description ?? "";
  if (after.expectedOutcome !== before.expectedOutcome)
    return after.expectedOutcome
      ? t("Expected outcome: {text}", { text: after.expectedOutcome })
      : t("No expected outcome.");
  if (after.name !== before.name) return t("Was {name}.", { name: quote(shownTitleOf(before)) });
  if (after.dependsOn.join() === before.dependsOn.join()) return undefined;
  const awaited = graphOf(plan)
    .dependenciesOf(after.id)
    .map((other) => quote(shownTitleOf(other)));
  if (awaited.length === 0) return compared ? t("Waits for nothing.") : t("Would wait for nothing.");
  const names = atMost(awaited);
  return compared ? t("Waits for {names}.", { names }) : t("Would wait for {names}.", { names });
}
