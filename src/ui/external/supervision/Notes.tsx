import { ArrowUp, CheckCheck, Clock } from "lucide-react";
import { useId } from "react";
import { count, excerpt, quote } from "../../../base/text";
import type { AgentNote, AgentState } from "../../../engine/journal/supervision/events";
import { graphOf } from "../../../plan/graph";
import { titleOf } from "../../../plan/schema";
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
    <section aria-label="Write to the agent" data-prompt-bar className="shrink-0 border-t bg-surface px-2 py-1.5">
      <div className="mx-auto max-w-3xl">
        <p role="status" className="px-2 pb-1.5 text-xs text-muted empty:p-0">
          {notes.length > 0 &&
            (undelivered > 0
              ? `${count(undelivered, "note waits", "notes wait")} for the agent's next call.`
              : `The agent has your ${notes.length > 1 ? "notes" : "note"}.`)}
        </p>
        <NoteField
          subject={WHOLE_PLAN}
          aria-label="Note to the agent"
          placeholder={verdict === "approved" ? "Write to the agent…" : "Add a note to your review…"}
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
            Note on this subtask
          </label>
          <NoteField subject={id} id={fieldId} placeholder="For the agent" />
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
        {subject === WHOLE_PLAN ? "Send note" : "Add"}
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
    if (verdict) return verdict === "approved" ? "With your approval" : "With your request";
    if (passage) return `On ${quote(excerpt(passage.quote, 40))}`;
    if (subtask === undefined || about !== undefined) return undefined;
    const card = graphOf(plan).get(subtask);
    return card ? `On ${quote(excerpt(titleOf(card), 40))}` : "On a deleted subtask";
  };
  if (shown.length === 0) return null;
  return (
    <ul aria-label="Your notes" className="flex flex-col gap-1.5">
      {shown.map(([index, note]) => {
        const delivered = index < notesHeard;
        const Icon = delivered ? CheckCheck : Clock;
        const delivery = delivered ? "Delivered" : closed ? "Never delivered" : "Not delivered yet";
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
