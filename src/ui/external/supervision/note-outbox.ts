import { useMemo } from "react";
import * as z from "zod";
import { createStore, useStore } from "zustand";
import { memo } from "../../../base/memo";
import { tryParseJson } from "../../../base/try-parse-json";
import { newId } from "../../../browser/new-id";
import { planPreferenceKey } from "../../../browser/plan-preferences";
import { preferences } from "../../../browser/preferences";
import type { AgentNote } from "../../../engine/journal/supervision/events";
import { sendNote } from "../../../external/supervision/actions";
import { type Editor, useEditor, useView } from "../../editor/editor";
import { noteDraftStoreOf, parseSubject, setNoteDraft } from "./note-drafts";

// The review command exits on the verdict and its server stops, so a note is stored in the browser until it is in the
// journal. Its id prevents duplicates when another tab or a reload sends it again.

const outboxSchema = z.array(z.object({ id: z.string(), subject: z.string(), text: z.string(), at: z.string() }));
type OutgoingNote = z.output<typeof outboxSchema>[number];

const outboxOf = memo(({ key }: Editor) => {
  const name = planPreferenceKey("outbox", key);
  const read = () => outboxSchema.safeParse(tryParseJson(preferences.get(name) ?? "[]")).data ?? [];
  const store = createStore(() => ({ notes: read() }));
  const update = (change: (notes: OutgoingNote[]) => OutgoingNote[]) => {
    const notes = change(read());
    preferences.set(name, notes.length > 0 ? JSON.stringify(notes) : null);
    store.setState({ notes });
  };
  return { store, update };
});

type Send = (text: string, id: string) => Promise<void>;

/** Moves a draft to the outbox before sending, so that it is not sent twice. On failure the draft is restored. */
export function sendThroughOutbox(editor: Editor, subject: string, send: Send): Promise<void> {
  const note = { id: newId(), subject, text: draftOf(editor, subject), at: new Date().toISOString() };
  if (note.text.trim()) outboxOf(editor).update((notes) => [...notes, note]);
  setNoteDraft(editor, subject, "");
  return deliver(editor, note, send);
}

/** Sends the notes left in the outbox by an earlier visit. */
export function flushOutbox(editor: Editor): Promise<unknown> {
  const { notes } = outboxOf(editor).store.getState();
  return Promise.allSettled(
    notes.map((note) =>
      deliver(editor, note, (text, id) => sendNote(editor.live, text, parseSubject(note.subject), id)),
    ),
  );
}

async function deliver(editor: Editor, { id, subject, text }: OutgoingNote, send: Send): Promise<void> {
  const remove = () => outboxOf(editor).update((notes) => notes.filter((note) => note.id !== id));
  try {
    await send(text, id);
    remove();
  } catch (error) {
    // A closed plan has no note field, so the note stays in the outbox and is listed as never delivered.
    if (!editor.live.state.supervision?.closed) {
      setNoteDraft(editor, subject, [text, draftOf(editor, subject)].filter(Boolean).join("\n"));
      remove();
    }
    throw error;
  }
}

function draftOf(editor: Editor, subject: string): string {
  return noteDraftStoreOf(editor).getState().drafts.get(subject) ?? "";
}

/** The journal's notes, oldest first, followed by the notes still in the outbox. */
export function useNotes(): readonly AgentNote[] {
  const stored = useView(({ state }) => state.supervision?.notes);
  const outgoing = useStore(outboxOf(useEditor()).store, ({ notes }) => notes);
  return useMemo(() => {
    const pending = outgoing.filter(({ id }) => !stored?.some((note) => note.id === id));
    return [...(stored ?? []), ...pending.map(({ subject, ...note }) => ({ ...note, ...parseSubject(subject) }))];
  }, [stored, outgoing]);
}
