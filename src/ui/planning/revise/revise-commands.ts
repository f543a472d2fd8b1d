import { Check, FileDiff, MessageSquare, X } from "lucide-react";
import { t } from "../../../base/i18n";
import { type Command, refusedInPast } from "../../editor/command";
import { composerOf, isNarrow, showsThread } from "../../editor/composer";
import type { Editor } from "../../editor/editor";
import { accept, focusProposal, reject } from "../proposals/decide";
import { type ProposalPreview, proposalPreviewOf, shownProposal } from "../proposals/proposal-preview";
import { PARALLEL_COMMANDS } from "./parallel-commands";

const hasProposal = ({ view }: Editor) => shownProposal(view.getState()) !== undefined;

/** Only a visible proposal can be accepted or rejected, so that nothing is accepted unseen. */
const showsProposal = (editor: Editor) =>
  hasProposal(editor) && editor.view.getState().panel === "default" && !(isNarrow() && showsThread(editor));

function onProposal(decide: (editor: Editor, shown: ProposalPreview) => Promise<void>): Command["run"] {
  return refusedInPast((editor) => {
    const shown = proposalPreviewOf(editor.view.getState());
    return shown && decide(editor, shown);
  });
}

export const REVISE_COMMANDS = {
  talk: {
    label: t("Talk to the plan"),
    icon: MessageSquare,
    section: "Revise",
    keys: ["E"],
    aliases: t("ask question describe a change prompt edit revise rewrite passage redo feedback conversation chat"),
    menu: "subtask",
    run: (editor) => composerOf(editor).setState({ focusRequest: "message", threadOpen: true }),
  },
  ...PARALLEL_COMMANDS,
  reviewProposal: {
    label: t("Show the proposed change"),
    icon: FileDiff,
    section: "Revise",
    whenWatched: true,
    applies: hasProposal,
    run: (editor) => focusProposal(editor),
  },
  acceptProposal: {
    label: t("Accept the proposed change"),
    icon: Check,
    section: "Revise",
    whenWatched: true,
    applies: showsProposal,
    run: onProposal(accept),
  },
  rejectProposal: {
    label: t("Reject the proposed change"),
    icon: X,
    section: "Revise",
    whenWatched: true,
    applies: showsProposal,
    run: onProposal(reject),
  },
} satisfies Record<string, Command>;
