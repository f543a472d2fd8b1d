import { t } from "../../../base/i18n";
import type { State } from "../../../plan/schema";
import type { CardFacts, Look } from "./card-facts";
import { BADGE_LABELS, type Badge } from "./state-labels";

/** Everything that a group's frame or folded box shows. Primitives only, as in `CardFacts`. */
export type GroupFacts = {
  name: string;
  folded: boolean;
  done: number;
  total: number;
  /** The group is done, but an outcome has a caveat or a card was abandoned. */
  hasCaveats: boolean;
  /** Every card in the group is only proposed. */
  proposed: boolean;
  state: State;
  look: Look;
  atWork: boolean;
  badge?: Badge;
  /** Counts of the changes and findings that folding the group hides. */
  details: string;
};

/** The badges that need the user's attention, most urgent first. */
const URGENT_BADGES: readonly Badge[] = [
  "AwaitsDecision",
  "Failed",
  "YourTurn",
  "Blocked",
  "Held",
  "Stale",
  "PinnedStale",
  "Critical",
  "CheckFails",
  "NoCheck",
];

const CAVEAT_BADGES: readonly Badge[] = ["BestEffort", "PinnedStale", "Stale"];

export function groupFactsOf(name: string, cards: readonly CardFacts[], folded: boolean): GroupFacts {
  const members = cards.filter(({ diff, compared }) => diff !== "added" || compared);
  const counted = members.filter(({ look }) => look !== "dropped");
  const done = counted.filter(({ state, runsAgain }) => state === "DONE" && !runsAgain).length;
  const hasCaveats = counted.some(({ caveats, badge }) => caveats || (badge && CAVEAT_BADGES.includes(badge)));
  const [state, look] = groupStateOf(counted, done, members.length);
  const changes = cards.filter(({ diff }) => diff).length;
  const findings = members.reduce((sum, member) => sum + (member.findings ?? 0), 0);
  return {
    ...{ name, folded, done, total: counted.length, proposed: members.length === 0, state, look },
    hasCaveats: done === counted.length && (hasCaveats || counted.length < members.length),
    atWork: members.some(({ atWork }) => atWork),
    badge: URGENT_BADGES.find((badge) => members.some((member) => member.badge === badge)),
    details: [
      changes &&
        changesText(
          changes,
          cards.some(({ compared }) => compared),
        ),
      findings && t("{count, plural, one {# problem} other {# problems}}", { count: findings }),
    ]
      .filter(Boolean)
      .join(" · "),
  };
}

function changesText(count: number, compared: boolean): string {
  return compared
    ? t("{count, plural, one {# change} other {# changes}}", { count })
    : t("{count, plural, one {# proposed change} other {# proposed changes}}", { count });
}

function groupStateOf(counted: readonly CardFacts[], done: number, members: number): [State, Look] {
  if (counted.some(({ look }) => look === "running")) return ["IN_PROGRESS", "running"];
  if (counted.some(({ look }) => look === "failed")) return ["TODO", "failed"];
  if (counted.length === 0) return members > 0 ? ["ABANDONED", "dropped"] : ["TODO", "todo"];
  return done === counted.length ? ["DONE", "done"] : ["TODO", "todo"];
}

export function progressText({ done, total, proposed, hasCaveats }: GroupFacts): string {
  if (proposed) return t("Proposed");
  if (total === 0) return t("Nothing to do");
  return hasCaveats
    ? t("{done, number} of {total, number} done, with caveats", { done, total })
    : t("{done, number} of {total, number} done", { done, total });
}

export function groupLabelOf(facts: GroupFacts): string {
  const { name, folded, badge, details } = facts;
  return [
    t("Group {name}", { name }),
    progressText(facts),
    ...(folded ? [t("Folded"), badge && BADGE_LABELS[badge], details] : []),
  ]
    .filter(Boolean)
    .join(". ");
}
