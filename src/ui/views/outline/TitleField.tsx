import { useEffect, useRef } from "react";
import { t } from "../../../base/i18n";
import { reviseSubtask } from "../../../plan/edits";
import { graphOf } from "../../../plan/graph";
import { useEditor, useView } from "../../editor/editor";
import { useFieldDraft } from "../../editor/use-field-draft";
import { leaveOnEnterOrEscape } from "../../kit/keys";
import { setRowControl } from "./row-control";

/** Edits a row's title in place. As in the inspector, the text is saved however the field is left. */
export function TitleField({ id }: { id: string }) {
  const editor = useEditor();
  const name = useView(({ state }) => graphOf(state.plan).get(id)?.name ?? "");
  const { value, onChange, onBlur } = useFieldDraft(name, (text) => reviseSubtask(id, { name: text }));
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);

  return (
    <textarea
      ref={field}
      aria-label={t("Title of the subtask")}
      dir="auto"
      placeholder={t("Untitled")}
      enterKeyHint="done"
      {...{ value, onChange }}
      onBlur={() => {
        void onBlur();
        setRowControl(editor, undefined);
      }}
      onKeyDown={leaveOnEnterOrEscape(() => editor.camera?.focus(id))}
      className="outline-title-field field field-sizing-content resize-none"
    />
  );
}
