import { use, useEffect, useEffectEvent, useId, useLayoutEffect, useMemo, useRef, useState } from "react";
import { t } from "../../../base/i18n";
import { useEditor, useView } from "../../editor/editor";
import { useLayoutPreferences } from "../../editor/stage-layout";
import { NO_STREAMS, StreamContext } from "../../editor/stream-store";
import { useChainFocus } from "../canvas/chain-focus";
import type { Scene } from "../canvas/scene";
import { useFolds } from "../canvas/use-folds";
import { useCards } from "../canvas/use-nodes";
import { viewGraphOf } from "../canvas/view-graph";
import { DependencyChooser } from "./DependencyChooser";
import { GroupRow } from "./GroupRow";
import { OpenSelected } from "./OpenSelected";
import { setRowControl, useRowControl } from "./row-control";
import { SubtaskRow } from "./SubtaskRow";
import { focusOn, rowElement, scrollTo, tabStopIn, useOutlineCamera } from "./use-outline-camera";
import { useRowGestures } from "./use-row-gestures";
import { rowKeyOf, rowsInFocus, useRows } from "./use-rows";
import "./outline.css";

/** The same scene as the canvas, as a list in dependency order. */
export function Outline({ scene }: { scene: Scene }) {
  const editor = useEditor();
  const editable = useView(({ past }) => !past);
  const plan = useView(({ state }) => state.plan);
  const ids = useView(({ selection }) => selection.ids);
  const compact = useLayoutPreferences((preferences) => preferences.compact);
  const choosing = useRowControl(({ control }) => (control?.kind === "dependencies" ? control.id : undefined));
  const streams = use(StreamContext);
  const help = useId();

  const viewGraph = useMemo(() => viewGraphOf(scene.state.plan, scene.diff), [scene.state.plan, scene.diff]);
  const cards = useCards(scene.state, viewGraph, scene, editable);
  const { folded, folding } = useFolds(viewGraph);
  const { rows: unfolded, numbers } = useRows(plan, viewGraph, cards, folded);
  const chainFocus = useChainFocus(viewGraph);
  const rows = useMemo(() => (chainFocus ? rowsInFocus(chainFocus, unfolded) : unfolded), [chainFocus, unfolded]);
  const selected = useMemo(() => new Set(ids), [ids]);

  const stage = useRef<HTMLDivElement>(null);
  const [lastFocused, setLastFocused] = useState(ids[0] && rowKeyOf(ids[0]));
  const lastIndex = useRef(0);
  const found = rows.findIndex(({ rowKey }) => rowKey === lastFocused);
  // If the last focused row is gone, the row now at its index becomes the tab stop.
  const tabStop = found >= 0 ? found : Math.min(lastIndex.current, rows.length - 1);
  const gestures = useRowGestures(editor, { stage, rows, folding, onRowFocus: setLastFocused });
  useOutlineCamera(editor, stage, folding);

  const focused = useRef<Element>(undefined);
  useLayoutEffect(() => {
    lastIndex.current = Math.max(0, tabStop);
    // An undo, a fold or a proposal may take away the row that has the focus.
    if (focused.current?.isConnected === false && document.activeElement === document.body) {
      focusOn(tabStopIn(stage.current));
    }
  });

  const proposal = scene.diff?.proposed.id;
  const revealDiff = useEffectEvent(() => editor.camera?.reveal(...viewGraph.parts.keys()));
  useEffect(() => {
    if (proposal !== undefined) revealDiff();
  }, [proposal]);

  // On a phone a panel opens over the lower rows, and the one that was tapped or has the focus may be among them.
  useEffect(() => {
    const observer = new ResizeObserver(() => {
      const id = editor.view.getState().selection.ids.at(-1);
      const focusedRow = stage.current?.querySelector<HTMLElement>("[data-row]:focus-within");
      scrollTo(focusedRow ?? (id === undefined ? undefined : rowElement(stage.current, rowKeyOf(id))));
    });
    if (stage.current) observer.observe(stage.current);
    return () => {
      observer.disconnect();
      setRowControl(editor, undefined);
    };
  }, [editor]);

  return (
    <div
      ref={stage}
      data-stage
      data-compact={compact || undefined}
      tabIndex={-1}
      onFocusCapture={({ target, currentTarget }) => {
        focused.current = target;
        // After a click beside the rows, the arrow keys should still go from row to row.
        if (target === currentTarget) tabStopIn(currentTarget)?.focus({ preventScroll: true });
      }}
      onBlurCapture={() => (focused.current = undefined)}
      className="outline-stage absolute inset-0 flex flex-col overflow-y-auto outline-none"
    >
      <p id={help} hidden>
        {t(
          "Up and Down select a subtask, and Space selects several. Enter edits it, F2 renames it here, and Right leads to its menu. Left and Right fold and unfold a group.",
        )}
      </p>
      {rows.length > 0 ? (
        <StreamContext value={editable ? streams : NO_STREAMS}>
          <div
            role="treegrid"
            aria-label={t("Outline")}
            aria-describedby={help}
            aria-multiselectable
            aria-readonly={!editable}
            className="mx-auto w-full max-w-4xl flex-1 shrink-0 px-2.5 py-2 select-none @2xl:px-6 @2xl:py-4"
            {...gestures}
          >
            {rows.map((row, index) =>
              row.type === "card" ? (
                <SubtaskRow key={row.rowKey} {...row} selected={selected.has(row.id)} tabStop={index === tabStop} />
              ) : (
                <GroupRow
                  key={row.rowKey}
                  {...row}
                  selected={row.ids.length > 0 && row.ids.every((id) => selected.has(id))}
                  tabStop={index === tabStop}
                />
              ),
            )}
          </div>
        </StreamContext>
      ) : (
        <div className="flex flex-1 animate-fade flex-col items-center justify-center gap-1 p-6 text-center">
          <p className="text-[15px] font-semibold">{t("No subtasks yet")}</p>
          {editable && (
            <p className="max-w-64 text-muted">{t("Add one below. Then choose what each one depends on.")}</p>
          )}
        </div>
      )}
      <OpenSelected />
      {choosing !== undefined && editable && <DependencyChooser id={choosing} numbers={numbers} />}
    </div>
  );
}
