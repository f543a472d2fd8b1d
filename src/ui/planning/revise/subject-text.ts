import { t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { quote } from "../../../base/text";
import { graphOf } from "../../../plan/graph";
import type { RevisionRequest, Subject } from "../../../plan/revision";
import { type Plan, shownTitleOf } from "../../../plan/schema";

function namesOf(plan: Plan, ids: readonly string[]): string[] {
  return ids.map((id) => {
    const subtask = graphOf(plan).get(id);
    return quote(subtask ? shownTitleOf(subtask) : id);
  });
}

/** What a message is about, or undefined for the whole plan. */
export function aboutText(plan: Plan, subject: Subject | RevisionRequest): string | undefined {
  if ("notes" in subject) return undefined;
  const { scope, assumption, passage } = subject;
  if (passage) return t("About the passage {text}", { text: quote(passage.text) });
  if (assumption) return t("About the assumption {text}", { text: quote(assumption) });
  return scope && t("About {names}", { names: atMost(namesOf(plan, scope)) });
}

/** The same in a few words, for a chip. */
export function subjectName(plan: Plan, { scope = [], assumption, passage }: Subject): string {
  const text = passage?.text ?? assumption;
  if (text) return quote(text);
  if (scope.length < 2) return namesOf(plan, scope).join("");
  return t("{count, plural, one {# subtask} other {# subtasks}}", { count: scope.length });
}
