import { use, useCallback, useId, useMemo, useState } from "react";
import { t } from "../../../base/i18n";
import { nextStep } from "../../../layout/opening-view";
import type { Camera } from "../../editor/camera";
import { useEditor, useView } from "../../editor/editor";
import { importReportOf } from "../../editor/import-report";
import { NO_STREAMS, StreamContext } from "../../editor/stream-store";
import { Canvas } from "./Canvas";
import { ArrowTools, EmptyCanvas } from "./CanvasTools";
import { ConnectionLine } from "./ConnectionLine";
import { useChainFocus } from "./chain-focus";
import { useMinimapPreference } from "./minimap-preference";
import type { Scene } from "./scene";
import { useCardKeys } from "./use-card-keys";
import { useGestures } from "./use-gestures";
import { viewGraphOf } from "./view-graph";

/** A larger plan opens zoomed out, unless it was just imported and the user has yet to read it. */
const MAX_CARDS_TO_OPEN_ZOOMED_IN = 250;
const MULTI_SELECT_KEYS = ["Meta", "Control", "Shift"];

export function EditableCanvas({ scene }: { scene: Scene }) {
  const editor = useEditor();
  const editable = useView(({ past }) => !past);
  const viewGraph = useMemo(() => viewGraphOf(scene.state.plan, scene.diff), [scene.state.plan, scene.diff]);
  const selection = useView((view) => view.selection);
  const streams = use(StreamContext);
  const { handlers, moving } = useGestures(editor, viewGraph);
  const onKeyDown = useCardKeys(editor, viewGraph);
  const chainFocus = useChainFocus(viewGraph);
  const minimap = useMinimapPreference(({ always }) => (always ? "always" : "auto"));
  const help = useId();
  const [opensAt] = useState(() => {
    const isImported = "summary" in (importReportOf(editor.key) ?? {});
    return isImported || viewGraph.cards.length <= MAX_CARDS_TO_OPEN_ZOOMED_IN
      ? nextStep(viewGraph.cards)?.id
      : undefined;
  });
  const cameraRef = useCallback(
    (camera: Camera | null) => {
      editor.camera = camera ?? undefined;
    },
    [editor],
  );
  const [dependency] = selection.ids.length === 0 && selection.dependencies.length === 1 ? selection.dependencies : [];

  return (
    <StreamContext value={editable ? streams : NO_STREAMS}>
      <div className="flex size-full flex-col">
        <Canvas
          {...{
            ...scene,
            viewGraph,
            selection,
            moving,
            highlighted: chainFocus?.highlighted,
            opensAt,
            cameraRef,
            onKeyDown,
            ...handlers,
          }}
          minimap={minimap}
          className="min-h-0 flex-1"
          nodesDraggable={editable}
          nodesConnectable={editable}
          connectionLineComponent={ConnectionLine}
          connectOnClick={false}
          multiSelectionKeyCode={MULTI_SELECT_KEYS}
          aria-describedby={help}
        >
          <p id={help} hidden>
            {t(
              "Left and Right follow dependencies. Up and Down go to the card above or below. Enter edits a card, and the question mark lists every key.",
            )}
          </p>
          {viewGraph.cards.length === 0 && editable && <EmptyCanvas />}
          {dependency && editable && <ArrowTools dependency={dependency} />}
        </Canvas>
      </div>
    </StreamContext>
  );
}
