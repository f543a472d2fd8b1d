import { FlaskConical } from "lucide-react";
import { t } from "../../../base/i18n";
import { quote } from "../../../base/text";
import type { PlanState } from "../../../engine/journal/state";
import { itemSourceProblem } from "../../../engine/status/item-list";
import { forEachOf, TRIAL_ITEMS } from "../../../plan/for-each";
import { shownTitleOf } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Section } from "../../views/inspector/fields";
import { mayTryItems, tryItems } from "./item-commands";

/** Before a plan's first run, offers a trial of its first `forEach` subtask to someone who has selected no card. */
export function TrialOffer({ state }: { state: PlanState }) {
  const editor = useEditor();
  const { plan, run } = state;
  const subtask =
    !run && plan.subtasks.find((one) => forEachOf(one) && !itemSourceProblem(plan, one) && mayTryItems(state, one));
  if (!subtask) return null;
  const start = () => {
    // The trial's results are in the subtask's own panel.
    editor.show(subtask.id);
    editor.camera?.focus(subtask.id);
    return tryItems(editor, subtask.id);
  };
  return (
    <Section>
      <p className="wrap-anywhere">
        {t("{name} works through a list. Check a few results before you run it all.", {
          name: quote(shownTitleOf(subtask)),
        })}
      </p>
      <Button small icon={FlaskConical} className="self-start" onClick={() => editor.perform(start)}>
        {t("Try the first {count}", { count: TRIAL_ITEMS })}
      </Button>
    </Section>
  );
}
