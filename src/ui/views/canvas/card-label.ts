import { t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import type { CardFacts } from "./card-facts";
import { markLabels } from "./marks";
import { BADGE_LABELS, stateWordsOf } from "./state-labels";

const PROPOSED = {
  added: t("Added by the proposal"),
  changed: t("Changed by the proposal"),
  removed: t("Removed by the proposal"),
};
const COMPARED = {
  added: t("Added in the later version"),
  changed: t("Changed in the later version"),
  removed: t("Removed in the later version"),
};

/** The card's accessible name. */
export function labelOf(facts: CardFacts, dependencies: readonly string[], group: string | undefined): string {
  const { name, taskId, diff, tools, consumes, produces } = facts;
  const { word: state, badge } = stateWordsOf(facts);
  return [
    name,
    diff && (facts.compared ? COMPARED : PROPOSED)[diff],
    facts.leftOut && t("Left out"),
    diff !== "added" && (facts.rehearsed ? t("{state} in the rehearsal", { state }) : state),
    badge && BADGE_LABELS[badge],
    dependencies.length > 0 && t("Depends on {names}", { names: atMost(dependencies, 8) }),
    group !== undefined && t("In {group}", { group }),
    facts.items,
    tools && t("Uses {tools}", { tools }),
    consumes && t("Consumes {names}", { names: consumes }),
    produces && t("Produces {names}", { names: produces }),
    ...markLabels(facts),
    facts.workersTitle,
    taskId && t("Task {id}", { id: taskId }),
  ]
    .filter(Boolean)
    .join(". ");
}
