import { type KeyboardEvent, useCallback, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { t } from "../../../base/i18n";
import type { AgentNote } from "../../../engine/journal/supervision/events";
import { keptAfterDeletion } from "../../../external/review/align";
import { graphOf } from "../../../plan/graph";
import { useEditor, useView } from "../../editor/editor";
import { useNotes } from "../supervision/note-outbox";
import { GraphChanges } from "./GraphChanges";
import { PassageRow } from "./PassageRow";
import { useLatestVersion, useRevision } from "./revision";
import { type Row, rowsOf } from "./rows";
import { textPaneStoreOf, useTextPaneState } from "./text-pane";

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity };

/** An agent's plan as it wrote it. Uses a roving tabindex: the arrow keys move between the passages. */
export function PlanText({ covers }: { covers: boolean }) {
  const editor = useEditor();
  const [latest, revision] = [useLatestVersion(), useRevision()];
  const textBefore = revision?.textBefore;
  const rows = useMemo(() => (latest?.text === undefined ? [] : rowsOf(latest, textBefore)), [latest, textBefore]);
  const kept = useMemo(() => (revision ? keptAfterDeletion(revision) : new Set<string>()), [revision]);
  const noted = useNotesByRow(rows);
  const selected = useView(({ selection }) => selection.ids);
  const graph = useView(({ state }) => graphOf(state.plan));
  const closed = useView(({ state }) => state.supervision?.closed !== undefined);
  const focusRequest = useTextPaneState((pane) => pane.focusRequest);
  const [visited, setVisited] = useState<Row>();
  const [writing, setWriting] = useState<Row>();
  const scroller = useRef<HTMLDivElement>(null);

  const present = rows.filter(({ change }) => change !== "removed");
  const isSelected = ({ subtask }: Row) => subtask !== undefined && selected.includes(subtask);
  const last = present.find((row) => row === visited);
  const tabStop = (last && isSelected(last) ? last : present.find(isSelected)) ?? last ?? present[0];
  const elementOf = (row?: Row) => scroller.current?.querySelector(`[data-passage="${row?.key}"]`);
  const focus = (row?: Row) => elementOf(row)?.querySelector<HTMLElement>("[data-stop]")?.focus();

  const visit = useCallback(
    (row: Row) => {
      setVisited(row);
      // On a narrow screen, selecting would open the inspector and crowd out the text.
      if (covers) return;
      if (row.subtask !== undefined && graphOf(editor.plan).get(row.subtask)) editor.show(row.subtask);
      else editor.select({});
    },
    [editor, covers],
  );

  const reveal = useEffectEvent(() => {
    if (!tabStop || tabStop === visited || !isSelected(tabStop)) return;
    elementOf(present.findLast(isSelected))?.scrollIntoView({ block: "nearest" });
    elementOf(tabStop)?.scrollIntoView({ block: "nearest" });
  });
  useEffect(() => void (selected.length > 0 && reveal()), [selected]);

  const handleFocusRequest = useEffectEvent(() => {
    if (focusRequest === "note") setWriting(tabStop);
    else focus(tabStop);
    textPaneStoreOf(editor).setState({ focusRequest: undefined });
  });
  useEffect(() => void (focusRequest && handleFocusRequest()), [focusRequest]);

  const onKeyDown = (event: KeyboardEvent) => {
    const step = STEPS[event.key];
    const at = present.findIndex(({ key }) => key === (event.target as HTMLElement).dataset.stop);
    if (step === undefined || at < 0) return;
    event.preventDefault();
    const next = present[Math.max(0, Math.min(present.length - 1, at + step))];
    if (next) visit(next);
    focus(next);
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the arrow keys from the buttons inside it.
    <div ref={scroller} onKeyDown={onKeyDown} className="relative h-full scroll-py-12 overflow-y-auto">
      <h2 className="sr-only">{rows.length > 0 ? t("The plan as the agent wrote it") : t("What the agent changed")}</h2>
      {revision && <GraphChanges differences={revision.differences} kept={kept} startsOpen={rows.length === 0} />}
      {rows.length > 0 && (
        <p className="sr-only">{t("Each passage has a button for a note. The up and down arrows move among them.")}</p>
      )}
      <div className="py-3">
        {rows.map((row) => (
          <PassageRow
            key={row.key}
            row={row}
            closed={closed}
            notes={noted.get(row)}
            selected={isSelected(row)}
            deleted={row.subtask !== undefined && !graph.get(row.subtask)}
            kept={row.subtask !== undefined && kept.has(row.subtask)}
            isTabStop={row === tabStop}
            writing={row === writing}
            onVisit={visit}
            onWrite={setWriting}
          />
        ))}
      </div>
    </div>
  );
}

/** Attaches each note to its passage by the quoted text, or by position when that text is not unique. */
function useNotesByRow(rows: readonly Row[]): ReadonlyMap<Row, AgentNote[]> {
  const notes = useNotes();
  return useMemo(() => {
    const noted = new Map<Row, AgentNote[]>();
    for (const note of notes) {
      const { quote, start } = note.passage ?? {};
      const matches = rows.filter(
        ({ passage, was }) => quote !== undefined && (passage.quote === quote || was?.quote === quote),
      );
      const row = matches.length === 1 ? matches[0] : matches.find(({ passage }) => passage.start === start);
      if (row) noted.set(row, [...(noted.get(row) ?? []), note]);
    }
    return noted;
  }, [rows, notes]);
}
