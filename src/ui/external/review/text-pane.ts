import { useSyncExternalStore } from "react";
import { t } from "../../../base/i18n";
import { editorStore } from "../../editor/editor-store";
import { useLatestVersion, useRevision } from "./revision";

/** Room for the text, the plan and the inspector side by side. */
const WIDE = matchMedia("(width >= 68rem)");

interface TextPane {
  /** Undefined until the user chooses. The pane is then open if it fits beside the plan. */
  open?: boolean;
  /** A command's request to focus the selected card's passage, or the note field for that passage. */
  focusRequest?: "passage" | "note";
}

export const [textPaneStoreOf, useTextPaneState] = editorStore<TextPane>({});

function onResize(listener: () => void): () => void {
  WIDE.addEventListener("change", listener);
  return () => WIDE.removeEventListener("change", listener);
}

/** The pane has a `title` only if there is something to show in it. */
export function useTextPane(): { title?: string; open: boolean; covers: boolean } {
  const wide = useSyncExternalStore(onResize, () => WIDE.matches);
  const chosen = useTextPaneState((pane) => pane.open);
  const [latest, revision] = [useLatestVersion(), useRevision()];
  const title = latest?.text === undefined ? revision && t("Changes") : t("Full text");
  const open = title !== undefined && (chosen ?? wide);
  return { title, open, covers: open && !wide };
}
