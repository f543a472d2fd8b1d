import { ArrowUp } from "lucide-react";
import { useEffect, useRef } from "react";
import { t } from "../../../base/i18n";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { isPlainEnter, isPlainEscape } from "../../kit/keys";
import { showError } from "../../kit/toast";
import { setNoteDraft, useNoteDraft } from "../supervision/note-drafts";
import { sendDraft } from "../supervision/supervise";

interface PassageNoteFieldProps {
  subject: string;
  /** True if the user opened the field, and false if it is shown only because it has a draft. */
  takesFocus: boolean;
  onFocus(): void;
  onEnd(): void;
}

export function PassageNoteField({ subject, takesFocus, onFocus, onEnd }: PassageNoteFieldProps) {
  const editor = useEditor();
  const draft = useNoteDraft(subject);
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => void (takesFocus && field.current?.focus()), [takesFocus]);
  const send = () => {
    sendDraft(editor, subject).catch(showError);
    onEnd();
  };
  return (
    <div className="flex items-end gap-1.5">
      <textarea
        ref={field}
        dir="auto"
        rows={1}
        aria-label={t("Note on this passage")}
        placeholder={t("For the agent")}
        value={draft}
        onFocus={onFocus}
        onChange={({ target }) => setNoteDraft(editor, subject, target.value)}
        onKeyDown={(event) => {
          const leaves = isPlainEscape(event);
          if (!leaves && !isPlainEnter(event)) return;
          event.preventDefault();
          if (leaves) onEnd();
          else send();
        }}
        className="field field-sizing-content max-h-32 min-w-0 flex-1 resize-none"
      />
      <Button icon={ArrowUp} onClick={send}>
        {t("Add note")}
      </Button>
    </div>
  );
}
