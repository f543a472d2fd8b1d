import { Ban, Check, FileDiff, MessageSquare, MessagesSquare, Sparkles, X } from "lucide-react";
import { notesIn } from "../../../plan/revision";
import { type Command, refusedInPast } from "../../editor/command";
import type { Editor } from "../../editor/editor";
import { pendingRequest } from "../../running/requests/requests";
import { accept, focusProposal, reject } from "../proposals/decide";
import { type ProposalPreview, proposalPreviewOf, shownProposal } from "../proposals/proposal-preview";
import { revisionDraftsOf } from "../proposals/revision-drafts";
import { PARALLEL_COMMANDS } from "./parallel-commands";
import { REVISION_REQUEST, sendNotes } from "./send-message";

const hasProposal = ({ view }: Editor) => shownProposal(view.getState()) !== undefined;

/** Only a visible proposal can be accepted or rejected, so that nothing is accepted unseen. */
const showsProposal = (editor: Editor) => hasProposal(editor) && editor.view.getState().panel === "default";

function onProposal(decide: (editor: Editor, shown: ProposalPreview) => Promise<void>): Command["run"] {
  return refusedInPast((editor) => {
    const shown = proposalPreviewOf(editor.view.getState());
    return shown && decide(editor, shown);
  });
}

export const REVISE_COMMANDS = {
  describeChange: {
    label: "Describe a change",
    icon: Sparkles,
    section: "Revise",
    keys: ["E"],
    aliases: "prompt edit plan",
    menu: "subtask",
    run: (editor) => revisionDraftsOf(editor).setState({ focusRequest: "instruction" }),
  },
  leaveNote: {
    label: "Leave a note",
    icon: MessageSquare,
    section: "Revise",
    keys: ["C"],
    aliases: "comment",
    menu: "subtask",
    whenWatched: true,
    applies: ({ selected, live }) => selected.length === 1 && !live.state.supervision?.closed && !live.state.followed,
    run: refusedInPast((editor) => {
      editor.select({ ids: editor.selected.map(({ id }) => id) });
      revisionDraftsOf(editor).setState({ focusRequest: "note" });
    }),
  },
  sendNotes: {
    label: "Send the notes",
    icon: MessagesSquare,
    section: "Revise",
    menu: "plan",
    applies: (editor) => notesIn(editor.plan).length > 0 && !pendingRequest(editor, REVISION_REQUEST),
    run: sendNotes,
  },
  ...PARALLEL_COMMANDS,
  cancelRevision: {
    label: "Cancel the revision",
    icon: Ban,
    section: "Revise",
    applies: (editor) => pendingRequest(editor, REVISION_REQUEST) !== undefined,
    run: (editor) => pendingRequest(editor, REVISION_REQUEST)?.abort(),
  },
  reviewProposal: {
    label: "Show the proposed change",
    icon: FileDiff,
    section: "Revise",
    whenWatched: true,
    applies: hasProposal,
    run: (editor) => focusProposal(editor),
  },
  acceptProposal: {
    label: "Accept the proposed change",
    icon: Check,
    section: "Revise",
    whenWatched: true,
    applies: showsProposal,
    run: onProposal(accept),
  },
  rejectProposal: {
    label: "Reject the proposed change",
    icon: X,
    section: "Revise",
    whenWatched: true,
    applies: showsProposal,
    run: onProposal(reject),
  },
} satisfies Record<string, Command>;
