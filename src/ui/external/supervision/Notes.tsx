import { ArrowUp, CheckCheck, Clock } from "lucide-react";
import { useId } from "react";
import { t } from "../../../base/i18n";
import { excerpt, quote } from "../../../base/text";
import type { AgentNote, AgentState } from "../../../engine/journal/supervision/events";
import { graphOf } from "../../../plan/graph";
import { shownTitleOf } from "../../../plan/schema";
import { useEditor, useView } from "../../editor/editor";
import { focusStage } from "../../editor/stage";
import { Button } from "../../kit/Button";
import { submitOnEnter } from "../../kit/keys";
import { showError } from "../../kit/toast";
import { useFocusRequest } from "../../planning/revise/use-focus-request";
import { setNoteDraft, useNoteDraft, WHOLE_PLAN } from "./note-drafts";
import { useNotes } from "./note-outbox";
import { sendDraft } from "./supervise";

/** The field under the canvas for a note on the whole plan, which is sent alone or with a verdict. */
export function NoteBar({ supervision: { closed, notesHeard, verdict } }: { supervision: AgentState }) {
  const notes = useNotes();
  if (closed) return null;
  const undelivered = notes.length - notesHeard;
  return (
    <section aria-label={t("Write to the agent")} data-prompt-bar className="shrink-0 border-t bg-surface px-2 py-1.5">
      <div className="mx-auto max-w-3xl">
        <p role="status" className="px-2 pb-1.5 text-xs text-muted empty:p-0">
          {notes.length > 0 &&
            (undelivered > 0
              ? t("{count, plural, one {# note waits} other {# notes wait}} until the agent next checks the plan.", {
                  count: undelivered,
                })
              : t("The agent has your {count, plural, one {note} other {notes}}.", { count: notes.length }))}
        </p>
        <NoteField
          subject={WHOLE_PLAN}
          aria-label={t("Note to the agent")}
          placeholder={verdict === "approved" ? t("Write to the agent…") : t("Add a note to your review…")}
        />
      </div>
    </section>
  );
}

/** The inspector's list of notes on one subtask, with a field for a new note. */
export function SubtaskNotes({ id, supervision }: { id: string; supervision: AgentState }) {
  const fieldId = useId();
  return (
    <div className="flex flex-col gap-1.5 empty:hidden">
      {!supervision.closed && (
        <>
          <label htmlFor={fieldId} className="caption">
            {t("Note on this subtask")}
          </label>
          <NoteField subject={id} id={fieldId} placeholder={t("For the agent")} />
        </>
      )}
      <NoteList supervision={supervision} about={id} />
    </div>
  );
}

interface NoteFieldProps {
  subject: string;
  id?: string;
  "aria-label"?: string;
  placeholder: string;
}

function NoteField({ subject, ...props }: NoteFieldProps) {
  const editor = useEditor();
  const draft = useNoteDraft(subject);
  const field = useFocusRequest(subject === WHOLE_PLAN ? "message" : "note");
  const send = () => sendDraft(editor, subject).catch(showError);
  return (
    <div className="flex items-end gap-1.5">
      <textarea
        ref={field}
        dir="auto"
        rows={1}
        {...props}
        value={draft}
        onChange={({ target }) => setNoteDraft(editor, subject, target.value)}
        onKeyDown={submitOnEnter(send, () => focusStage(editor))}
        className="field field-sizing-content max-h-32 min-w-0 flex-1 resize-none"
      />
      <Button icon={ArrowUp} iconOnlyWhenNarrow onClick={() => (draft.trim() ? send() : field.current?.focus())}>
        {subject === WHOLE_PLAN ? t("Send note") : t("Add")}
      </Button>
    </div>
  );
}

/** Lists all notes, or only the notes `about` one subtask, newest first. */
export function NoteList({ supervision, about }: { supervision: AgentState; about?: string }) {
  const plan = useView(({ state }) => state.plan);
  const notes = useNotes();
  const { notesHeard, closed } = supervision;
  const shown = [...notes.entries()].filter(([, { subtask }]) => about === undefined || subtask === about).reverse();
  const subjectOf = ({ subtask, passage, verdict }: AgentNote) => {
    if (verdict) return verdict === "approved" ? t("With your approval") : t("With your request");
    if (passage) return t("On {subject}", { subject: quote(excerpt(passage.quote, 40)) });
    if (subtask === undefined || about !== undefined) return undefined;
    const card = graphOf(plan).get(subtask);
    return card ? t("On {subject}", { subject: quote(excerpt(shownTitleOf(card), 40)) }) : t("On a deleted subtask");
  };
  if (shown.length === 0) return null;
  return (
    <ul aria-label={t("Your notes")} className="flex flex-col gap-1.5">
      {shown.map(([index, note]) => {
        const delivered = index < notesHeard;
        const Icon = delivered ? CheckCheck : Clock;
        const delivery = delivered ? t("Delivered") : closed ? t("Never delivered") : t("Not delivered yet");
        return (
          <li key={index} className="rounded-lg bg-wash px-2.5 py-1.5">
            <p dir="auto" className="whitespace-pre-wrap wrap-anywhere">
              {note.text}
            </p>
            <p className="flex gap-1 text-xs text-muted wrap-anywhere">
              <Icon className={`mt-px size-3.5 ${delivered ? "text-done" : ""}`} />
              {[delivery, subjectOf(note)].filter(Boolean).join(" · ")}
            </p>
          </li>
        );
      })}
    </ul>
  );
}
