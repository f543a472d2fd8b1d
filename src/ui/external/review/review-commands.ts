import { BookOpenText, MessageSquareQuote } from "lucide-react";
import { t } from "../../../base/i18n";
import type { Command } from "../../editor/command";
import type { Editor } from "../../editor/editor";
import { reviewStoreOf } from "./revision";
import { textPaneStoreOf } from "./text-pane";

function hasPassage(editor: Editor): boolean {
  const [selected] = editor.selected;
  const { text, lines = [] } = reviewStoreOf(editor).getState().latest ?? {};
  return text !== undefined && lines.some(([id]) => id === selected?.id);
}

export const REVIEW_COMMANDS = {
  goToText: {
    label: t("Full text"),
    icon: BookOpenText,
    section: "Go to",
    aliases: t("markdown passage source agent"),
    applies: (editor) => reviewStoreOf(editor).getState().latest?.text !== undefined,
    run: (editor) => textPaneStoreOf(editor).setState({ open: true, focusRequest: "passage" }),
  },
  noteOnPassage: {
    label: t("Note on its passage"),
    icon: MessageSquareQuote,
    section: "Revise",
    aliases: t("comment text agent"),
    menu: "subtask",
    whenWatched: true,
    applies: (editor) => hasPassage(editor) && !editor.live.state.supervision?.closed,
    run: (editor) => textPaneStoreOf(editor).setState({ open: true, focusRequest: "note" }),
  },
} satisfies Record<string, Command>;
