import { Focus } from "lucide-react";
import { useEffect, useMemo } from "react";
import { t } from "../../../base/i18n";
import { graphOf, reachableFrom } from "../../../plan/graph";
import type { Subtask } from "../../../plan/schema";
import { type Command, hasSelection } from "../../editor/command";
import { describeSubtasks } from "../../editor/edit-commands";
import { type Editor, useEditor, useView } from "../../editor/editor";
import { editorStore } from "../../editor/editor-store";
import { announce } from "../../editor/key-feedback";
import { showsOutline } from "../../editor/stage-layout";
import type { ViewGraph } from "./view-graph";

/** A focus on some subtasks and everything upstream and downstream of them. The rest are dimmed or hidden. */
export interface ChainFocus {
  highlighted: ReadonlySet<string>;
  caption: string;
}

/** The subtasks at the centre of the focus. */
export const [chainFocusStoreOf, useChainFocusState] = editorStore<{ ids?: readonly string[] }>({});

export function chainFocusOn(subtasks: readonly Subtask[], ids: readonly string[]): ChainFocus | undefined {
  const graph = graphOf({ subtasks });
  const centre = ids.flatMap((id) => graph.get(id) ?? []);
  if (centre.length === 0) return undefined;
  const before = reachableFrom(centre, ({ id }) => graph.dependenciesOf(id));
  const after = reachableFrom(centre, ({ id }) => graph.dependentsOf(id));
  const [needs, neededBy] = [before.size - centre.length, after.size - centre.length];
  return {
    highlighted: new Set([...before, ...after].map(({ id }) => id)),
    caption: t("{subject}: {needs, plural, one {# subtask} other {# subtasks}} before, {neededBy, number} after", {
      subject: describeSubtasks(centre),
      needs,
      neededBy,
    }),
  };
}

/** Every subtask, or during a focus on a chain only those in it. */
export function idsInView(editor: Editor): string[] {
  const { subtasks } = editor.plan;
  const focus = chainFocusOn(subtasks, chainFocusStoreOf(editor).getState().ids ?? []);
  return subtasks.map(({ id }) => id).filter((id) => focus?.highlighted.has(id) ?? true);
}

export function endChainFocus(editor: Editor): void {
  chainFocusStoreOf(editor).setState({ ids: undefined });
  announce(editor, t("Showing the whole plan."));
}

export function useChainFocus({ cards }: ViewGraph): ChainFocus | undefined {
  const store = chainFocusStoreOf(useEditor());
  const ids = useChainFocusState((state) => state.ids);
  const chainFocus = useMemo(() => ids && chainFocusOn(cards, ids), [cards, ids]);
  // End the focus when a subtask outside it is selected, so that a selected card is never dimmed.
  const shouldEnd = useView(
    ({ selection }) => ids && (!chainFocus || selection.ids.some((id) => !chainFocus.highlighted.has(id))),
  );
  useEffect(() => {
    if (shouldEnd) store.setState({ ids: undefined });
  }, [shouldEnd, store]);
  return chainFocus;
}

export const CHAIN_FOCUS_COMMANDS = {
  focusChain: {
    label: t("Focus on its chain"),
    icon: Focus,
    section: "View",
    keys: ["L"],
    aliases: t("needs dependencies dependents upstream downstream dim"),
    menu: "subtask",
    applies: (editor) => chainFocusStoreOf(editor).getState().ids !== undefined || hasSelection(editor),
    run(editor) {
      const { ids } = editor.view.getState().selection;
      const chainFocus = chainFocusOn(editor.plan.subtasks, ids);
      if (!chainFocus || `${chainFocusStoreOf(editor).getState().ids}` === `${ids}`) return endChainFocus(editor);
      chainFocusStoreOf(editor).setState({ ids });
      editor.camera?.reveal(...chainFocus.highlighted);
      const { caption } = chainFocus;
      announce(
        editor,
        showsOutline()
          ? t("Focus on {caption}. The rest are hidden.", { caption })
          : t("Focus on {caption}. The rest are dimmed.", { caption }),
      );
    },
  },
} satisfies Record<string, Command>;
