import { Focus } from "lucide-react";
import { t } from "../../../base/i18n";
import { useEditor, useView } from "../../editor/editor";
import { focusStage } from "../../editor/stage";
import { Button } from "../../kit/Button";
import { chainFocusOn, endChainFocus, useChainFocusState } from "./chain-focus";

/** It gives way to a question or a failure, which must be seen during a focus too. */
export function ChainFocusNotice() {
  const editor = useEditor();
  const ids = useChainFocusState((state) => state.ids);
  const subtasks = useView((view) => ids && (view.past ?? view.state).plan.subtasks);
  const chainFocus = ids && subtasks && chainFocusOn(subtasks, ids);
  if (!ids) return null;
  const close = () => {
    endChainFocus(editor);
    focusStage(editor);
  };
  return (
    <div data-urgency="warning" className="flex animate-fade items-center gap-2 border-b bg-surface px-4 py-1">
      <Focus className="text-accent-ink" />
      <p className="min-w-0 flex-1 wrap-anywhere">{chainFocus?.caption}</p>
      <Button small onClick={close}>
        {t("Show all")}
      </Button>
    </div>
  );
}
