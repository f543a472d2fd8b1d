import { joinTranslated, t, tc } from "../../base/i18n";
import { atMost } from "../../base/messages";
import { excerpt, quote } from "../../base/text";
import type { EditLocation } from "../../formats/write-back/edits";
import { graphOf } from "../../plan/graph";
import { changedGroups, describeGroup, detailsAt } from "../../plan/group-details";
import { type Plan, type State, shownTitleOf } from "../../plan/schema";
import { valueAt } from "./edits";

const STATES: Record<State, string> = {
  TODO: t("To do"),
  IN_PROGRESS: t("In progress"),
  DONE: t("Done"),
  ABANDONED: t("Abandoned"),
};

const FIELDS = new Map([
  ["name", tc("field", "name")],
  ["description", tc("field", "description")],
  ["expectedOutcome", tc("field", "expected outcome")],
  ["outcome", tc("field", "outcome")],
  ["state", tc("field", "state")],
  ["dependsOn", tc("field", "dependencies")],
  ["complexity", tc("field", "complexity")],
  ["assignee", tc("field", "assignee")],
  ["group", tc("field", "group")],
  ["groupDetails", tc("field", "group details")],
  ["position", tc("field", "position")],
  ["settings", tc("field", "settings")],
]);

/** A file may have any other field, which goes by its own name. */
export function fieldLabel(field: string): string {
  return FIELDS.get(field) ?? field.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

interface ConflictText {
  about: string;
  mine: string;
  theirs: string;
}

export function describeConflict(plan: Plan, read: Plan, location: EditLocation): ConflictText {
  const { id, field } = location;
  const label = (one: string) => quote(shownTitleOf(graphOf(read).get(one) ?? graphOf(plan).get(one) ?? { name: one }));
  const format = (source: Plan): string => {
    const value = valueAt(source, location);
    if (field === undefined) {
      const subtask = graphOf(source).get(id ?? "");
      if (!subtask) return t("Deleted");
      const awaited =
        subtask.dependsOn.length > 0 && t("Waits for {names}", { names: atMost(subtask.dependsOn.map(label)) });
      const waiting = graphOf(source).dependentsOf(subtask.id);
      const needed =
        waiting.length > 0 && t("Needed by {names}", { names: atMost(waiting.map((other) => label(other.id))) });
      const lines = [
        `${shownTitleOf(subtask)} (${STATES[subtask.state].toLowerCase()})`,
        subtask.description,
        awaited,
        needed,
      ];
      return lines.filter(Boolean).join("\n");
    }
    if (field === "groupDetails") {
      const texts = changedGroups(read, plan).map((path) => describeGroup(detailsAt(source, path) ?? { path }));
      return texts.filter(Boolean).join("\n\n") || t("Nothing");
    }
    if (field === "state") return STATES[value as State];
    const texts = [value ?? []].flat().map((one) => (typeof one === "string" ? one : JSON.stringify(one)));
    return (field === "dependsOn" ? texts.map(label) : texts).join(", ") || t("Nothing");
  };
  const subject = id === undefined ? t("the plan") : label(id);
  const about = field === undefined ? subject : t("The {field} of {subject}", { field: fieldLabel(field), subject });
  return { about, mine: format(plan), theirs: format(read) };
}

export function describeState(name: string, state: State): string {
  return t("{name}: {state}.", { name, state: STATES[state].toLowerCase() });
}

/** Describes what a new read of the file changed, for screen readers. */
export function describeProgress(before: Plan, after: Plan): string {
  const sentences = [
    ...after.subtasks.flatMap((subtask) => {
      const was = graphOf(before).get(subtask.id);
      if (was?.state === subtask.state) return [];
      const name = excerpt(shownTitleOf(subtask), 80);
      return was ? describeState(name, subtask.state) : t("{name}: added.", { name });
    }),
    ...before.subtasks.flatMap((one) =>
      graphOf(after).get(one.id) ? [] : t("{name}: removed.", { name: excerpt(shownTitleOf(one), 80) }),
    ),
  ];
  return sentences.length > 5
    ? t("The file changed {count, number} subtasks.", { count: sentences.length })
    : joinTranslated(sentences);
}
