import {
  Check,
  CopyPlus,
  FileText,
  MessageSquare,
  MessageSquareReply,
  MessagesSquare,
  Pause,
  Play,
} from "lucide-react";
import { isWatched } from "../../../engine/status/watched";
import { pauseAgent, resumeAgent } from "../../../external/supervision/actions";
import { type Phase, phaseOf } from "../../../external/supervision/phase";
import { type Command, refusedInPast } from "../../editor/command";
import { focusPanel } from "../../editor/controls";
import type { Editor } from "../../editor/editor";
import { composerOf } from "../../planning/revise/composer";
import { REVIEW_COMMANDS } from "../review/review-commands";
import { copyToMyPlans, giveVerdict } from "../supervision/supervise";

function during(...phases: Phase[]): Required<Pick<Command, "applies" | "whenWatched">> {
  return {
    whenWatched: true,
    applies: ({ live: { state } }: Editor) =>
      state.supervision !== undefined && phases.includes(phaseOf(state.supervision)),
  };
}

export const AGENT_COMMANDS = {
  approveAgentPlan: {
    label: "Approve",
    icon: Check,
    section: "Run",
    aliases: "agent accept go ahead",
    menu: "plan",
    ...during("awaiting-review", "changes-requested"),
    run: (editor) => giveVerdict(editor, true),
  },
  requestChanges: {
    label: "Request changes",
    icon: MessageSquareReply,
    section: "Run",
    aliases: "agent send back reject",
    menu: "plan",
    ...during("awaiting-review", "changes-requested", "paused"),
    run: (editor) => giveVerdict(editor, false),
  },
  pauseAgent: {
    label: "Pause",
    icon: Pause,
    section: "Run",
    aliases: "agent hold",
    menu: "plan",
    ...during("approved"),
    run: ({ live }) => pauseAgent(live),
  },
  resumeAgent: {
    label: "Resume",
    icon: Play,
    section: "Run",
    aliases: "agent continue",
    menu: "plan",
    ...during("paused"),
    run: ({ live }) => resumeAgent(live),
  },
  writeToAgent: {
    label: "Write to the agent",
    icon: MessagesSquare,
    section: "Revise",
    aliases: "note message",
    menu: "plan",
    ...during("awaiting-review", "changes-requested", "approved", "paused"),
    run: (editor) => composerOf(editor).setState({ focusRequest: "message" }),
  },
  leaveNote: {
    label: "Leave a note",
    icon: MessageSquare,
    section: "Revise",
    keys: ["C"],
    aliases: "comment",
    menu: "subtask",
    whenWatched: true,
    applies: ({ selected, live: { state } }) =>
      selected.length === 1 && !!state.supervision && !state.supervision.closed,
    run: refusedInPast((editor) => {
      editor.select({ ids: editor.selected.map(({ id }) => id) });
      composerOf(editor).setState({ focusRequest: "note" });
    }),
  },
  ...REVIEW_COMMANDS,
  goToOutcome: {
    label: "Outcome",
    icon: FileText,
    section: "Go to",
    aliases: "answer result",
    ...during("finished"),
    run(editor) {
      editor.showPanel("answer");
      return focusPanel();
    },
  },
  copyToMyPlans: {
    label: "Copy to my plans",
    icon: CopyPlus,
    section: "Export",
    aliases: "duplicate library run",
    menu: "plan",
    // A followed file uses "Run here…" instead, which first explains what a run can do.
    applies: ({ live }) => isWatched(live.state) && !live.state.followed,
    run: copyToMyPlans,
  },
} satisfies Record<string, Command>;
