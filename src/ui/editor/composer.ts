import { createStore, useStore } from "zustand";
import { memo } from "../../base/memo";
import { planPreferenceKey } from "../../browser/plan-preferences";
import { preferences } from "../../browser/preferences";
import { openProposals } from "../../engine/status/open-proposals";
import { sourceOf } from "../../engine/status/rewrites";
import type { Waiting } from "../../llm/stream-reply";
import { locate } from "../../plan/passage";
import { notesIn, type Subject } from "../../plan/revision";
import { type Editor, useEditor, useView, type View } from "./editor";

/** The part of the conversation that is this tab's alone. It survives unmounting the bar. */
interface Composer {
  /** The message that is being typed. */
  draft: string;
  /** The assumption or passage that the user chose. Selected cards are in the editor's view. */
  chosen?: Subject;
  threadOpen: boolean;
  /** The field that should take the focus: the bar's, or the note to an agent on a card. */
  focusRequest?: "message" | "note";
  /** The reply that is arriving, and what the call is doing. */
  arriving?: { reply?: string; status?: string; waiting?: Waiting };
}

export const composerOf = memo(({ key, view, live }: Editor) => {
  const { plan, turns } = live.state;
  const storageKey = planPreferenceKey("instruction", key);
  const composer = createStore<Composer>(() => ({
    draft: preferences.get(storageKey) ?? "",
    threadOpen: notesIn(plan).length > 0 || turns.slice(-1).some(({ reply }) => reply === undefined),
  }));
  composer.subscribe(({ draft }, before) => draft !== before.draft && preferences.set(storageKey, draft || null));
  view.subscribe(({ selection: { ids }, state }, before) => {
    // A proposal clears the selection when it is shown, but a follow-up is still about the same passage.
    const moved = ids !== before.selection.ids && (ids.length > 0 || openProposals(state).length === 0);
    if (moved && composer.getState().chosen) composer.setState({ chosen: undefined });
  });
  return composer;
});

export function useComposer<Slice>(select: (composer: Composer) => Slice): Slice {
  return useStore(composerOf(useEditor()), select);
}

export const hasThread = ({ turns, plan }: View["state"]) => turns.length > 0 || notesIn(plan).length > 0;

export function showsThread(editor: Editor): boolean {
  return composerOf(editor).getState().threadOpen && hasThread(editor.view.getState().state);
}

export function useShowsThread(): boolean {
  const exists = useView(({ state }) => hasThread(state));
  return useComposer(({ threadOpen }) => threadOpen) && exists;
}

/** A narrow screen has room for the thread or a proposal, but not for both. */
export const isNarrow = () => matchMedia("(width < 48rem)").matches;

export function makeRoomForProposal(editor: Editor): void {
  if (isNarrow()) composerOf(editor).setState({ threadOpen: false });
}

/** A conversation that is over would hide a third of the run. */
export function makeRoomForRun(editor: Editor): void {
  const composer = composerOf(editor);
  if (!composer.getState().arriving) composer.setState({ threadOpen: false });
}

/** What the next message is about: the chosen text while the plan still has it, or else the selected cards. */
export function subjectOf(
  { state: { plan }, selection: { ids } }: Pick<View, "state" | "selection">,
  chosen: Subject = {},
): Subject {
  const { assumption, passage } = chosen;
  if (assumption && plan.assumptions?.includes(assumption)) return chosen;
  if (passage && locate(sourceOf(plan, passage) ?? "", passage) !== undefined) return chosen;
  return ids.length > 0 ? { scope: [...ids] } : {};
}
