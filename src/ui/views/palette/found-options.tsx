import { t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { queryWordsOf, rangeOf, type SubtaskMatch } from "../../../plan/find";
import { graphOf } from "../../../plan/graph";
import { taskIdOf } from "../../../plan/ids";
import { shownTitleOf } from "../../../plan/schema";
import type { Editor } from "../../editor/editor";
import { rich } from "../../kit/rich";
import { cardFactsOf } from "../canvas/card-facts";
import { StateLabel } from "../canvas/StateLabel";
import type { Option } from "./Picker";

const FIELD_LABELS = { description: t("Description"), expectedOutcome: t("Expected outcome"), outcome: t("Outcome") };

const MAX_SHOWN = 50;

/** How many subtasks match, and how many of them are listed if that is fewer. */
export function foundText({ length: count }: readonly SubtaskMatch[]): string {
  return count > MAX_SHOWN
    ? t("The first {shown, number} of {count, number} subtasks", { shown: MAX_SHOWN, count })
    : t("{count, plural, one {# subtask} other {# subtasks}}", { count });
}

/** Picker options for the first matching subtasks. Choosing one goes to its card. */
export function foundOptions(
  editor: Editor,
  state: PlanState,
  found: readonly SubtaskMatch[],
  query: string,
): Option[] {
  const words = queryWordsOf(query);
  const places = [...state.plan.subtasks.keys()];
  return found.slice(0, MAX_SHOWN).map(({ subtask, passage }) => ({
    // Use the index, since a subtask id may contain any character and cmdk trims values.
    id: `subtask-${graphOf(state.plan).at(places, subtask.id)}`,
    content: (
      <>
        <div className="min-w-0 flex-1">
          <p dir="auto" className="truncate font-medium">
            <span className="mr-1.5 font-normal text-muted tabular-nums empty:hidden">
              <Highlighted text={taskIdOf(subtask) ?? ""} words={words} />
            </span>
            <Highlighted text={shownTitleOf(subtask)} words={words} />
          </p>
          {passage && (
            <p className="truncate text-xs text-muted">
              {rich("{name}: {text}", {
                name: FIELD_LABELS[passage.field],
                text: <Highlighted text={passage.text} words={words} />,
              })}
            </p>
          )}
        </div>
        <span className="shrink-0 text-xs">
          <StateLabel {...cardFactsOf(state, subtask)} />
        </span>
      </>
    ),
    choose() {
      editor.show(subtask.id);
      editor.camera?.focus(subtask.id);
    },
  }));
}

/** The text, with the first occurrence of each word marked. */
function Highlighted({ text, words: [word, ...words] }: { text: string; words: readonly string[] }) {
  if (word === undefined || text === "") return text;
  const range = rangeOf(text, word);
  if (!range) return <Highlighted text={text} words={words} />;
  const { start, end } = range;
  return (
    <>
      <Highlighted text={text.slice(0, start)} words={words} />
      <mark className="rounded-sm bg-accent/20 text-ink">{text.slice(start, end)}</mark>
      <Highlighted text={text.slice(end)} words={words} />
    </>
  );
}
