import { createStore, useStore } from "zustand";
import { memo } from "../../../base/memo";
import { planPreferenceKey } from "../../../browser/plan-preferences";
import { preferences } from "../../../browser/preferences";
import type { NoteSubject } from "../../../engine/journal/supervision/events";
import { type Editor, useEditor } from "../../editor/editor";

/** A note's subject is a subtask id, a `passageSubject`, or this constant. */
export const WHOLE_PLAN = "";
const PASSAGE = "\npassage ";

export function passageSubject({ quote, start }: NonNullable<NoteSubject["passage"]>): string {
  return PASSAGE + JSON.stringify({ quote, start });
}

export function parseSubject(subject: string): NoteSubject {
  if (subject.startsWith(PASSAGE)) return { passage: JSON.parse(subject.slice(PASSAGE.length)) };
  return subject === WHOLE_PLAN ? {} : { subtask: subject };
}

/** Unsent notes by subject. They survive unmounting and reloads. */
export const noteDraftStoreOf = memo(({ key }: Editor) => {
  const name = planPreferenceKey("notes", key);
  const store = createStore<{ drafts: ReadonlyMap<string, string> }>(() => ({
    drafts: new Map(JSON.parse(preferences.get(name) ?? "[]")),
  }));
  store.subscribe(({ drafts }) => preferences.set(name, drafts.size > 0 ? JSON.stringify([...drafts]) : null));
  return store;
});

export function useNoteDraft(subject: string): string {
  return useStore(noteDraftStoreOf(useEditor()), ({ drafts }) => drafts.get(subject) ?? "");
}

export function setNoteDraft(editor: Editor, subject: string, text: string): void {
  const drafts = new Map(noteDraftStoreOf(editor).getState().drafts);
  if (text) drafts.set(subject, text);
  else drafts.delete(subject);
  noteDraftStoreOf(editor).setState({ drafts });
}
