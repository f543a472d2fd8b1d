import { t } from "../../../base/i18n";
import { useEditor, useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { OUTLINE_COMMANDS } from "./outline-commands";

/** On a phone, ticking rows leaves the panel closed, since it would hide the other rows. This bar opens it. */
export function OpenSelected() {
  const editor = useEditor();
  const count = useView(({ selection, panel }) => (panel === "inspector" ? 0 : selection.ids.length));
  if (count === 0) return null;
  return (
    <div className="sticky bottom-0 flex shrink-0 justify-center border-t bg-surface p-1.5 md:hidden">
      <Button small onClick={() => editor.perform(OUTLINE_COMMANDS.inspectRows.run)}>
        {t("Open {count, number} selected", { count })}
      </Button>
    </div>
  );
}
