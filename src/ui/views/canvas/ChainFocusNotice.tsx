import { Focus } from "lucide-react";
import { t } from "../../../base/i18n";
import { useEditor } from "../../editor/editor";
import { focusStage } from "../../editor/stage";
import { Button } from "../../kit/Button";
import { type ChainFocus, endChainFocus } from "./chain-focus";

/** A strip above the cards or rows, so that it covers none of them. */
export function ChainFocusNotice({ chainFocus }: { chainFocus: ChainFocus }) {
  const editor = useEditor();
  const close = () => {
    endChainFocus(editor);
    focusStage(editor);
  };
  return (
    <div className="sticky top-0 z-10 flex shrink-0 animate-fade items-center gap-2 border-b bg-surface py-1 pr-2 pl-3">
      <Focus className="text-accent-ink" />
      <p className="min-w-0 flex-1 wrap-anywhere">{chainFocus.caption}</p>
      <Button small onClick={close}>
        {t("Show all")}
      </Button>
    </div>
  );
}
