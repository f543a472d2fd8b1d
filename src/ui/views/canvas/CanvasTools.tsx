import { EdgeToolbar, useEdge, useInternalNode } from "@xyflow/react";
import { Plus, Trash2 } from "lucide-react";
import { t } from "../../../base/i18n";
import type { Dependency } from "../../../plan/graph";
import { deleteSelection, insertSubtask } from "../../editor/edit-commands";
import { useEditor } from "../../editor/editor";
import { IconButton } from "../../kit/Button";
import { type ArrowEdge, arrowBetween } from "./Arrow";
import { edgeIdOf } from "./use-arrows";

export function EmptyCanvas() {
  return (
    <div className="pointer-events-none absolute inset-0 flex animate-fade flex-col items-center justify-center gap-1 p-6 text-center">
      <p className="text-[15px] font-semibold">{t("No subtasks yet")}</p>
      <p className="max-w-64 text-muted">
        {t("Add one below, or double-click anywhere. Then drag between cards to put them in order.")}
      </p>
    </div>
  );
}

/** The selected arrow's buttons, placed at its middle. */
export function ArrowTools({ dependency }: { dependency: Dependency }) {
  const editor = useEditor();
  const from = useInternalNode(dependency.from)?.position;
  const to = useInternalNode(dependency.to)?.position;
  const edgeId = edgeIdOf(dependency);
  const route = useEdge<ArrowEdge>(edgeId)?.data;
  if (!from || !to) return null;
  const { x, y } = arrowBetween(from, to, route).middle;
  return (
    <EdgeToolbar edgeId={edgeId} x={x} y={y} isVisible alignY="bottom" className="nopan floating -mt-2.5 flex p-0.5">
      <IconButton
        icon={Plus}
        label={t("Insert a subtask here")}
        onClick={() => editor.perform(() => insertSubtask(editor, dependency))}
      />
      <IconButton icon={Trash2} label={t("Remove this dependency")} onClick={() => editor.perform(deleteSelection)} />
    </EdgeToolbar>
  );
}
