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
import { t } from "../../../base/i18n";
import { isWatched } from "../../../engine/status/watched";
import { pauseAgent, resumeAgent } from "../../../external/supervision/actions";
import { type Phase, phaseOf } from "../../../external/supervision/phase";
import { type Command, refusedInPast } from "../../editor/command";
import { composerOf } from "../../editor/composer";
import { focusPanel } from "../../editor/controls";
import type { Editor } from "../../editor/editor";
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
    label: t("Approve"),
    icon: Check,
    section: "Run",
    aliases: t("agent accept go ahead"),
    menu: "plan",
    ...during("awaiting-review", "changes-requested"),
    run: (editor) => giveVerdict(editor, true),
  },
  requestChanges: {
    label: t("Request changes"),
    icon: MessageSquareReply,
    section: "Run",
    aliases: t("agent send back reject"),
    menu: "plan",
    ...during("awaiting-review", "changes-requested", "paused"),
    run: (editor) => giveVerdict(editor, false),
  },
  pauseAgent: {
    label: t("Pause"),
    icon: Pause,
    section: "Run",
    aliases: t("agent hold"),
    menu: "plan",
    ...during("approved"),
    run: ({ live }) => pauseAgent(live),
  },
  resumeAgent: {
    label: t("Resume"),
    icon: Play,
    section: "Run",
    aliases: t("agent continue"),
    menu: "plan",
    ...during("paused"),
    run: ({ live }) => resumeAgent(live),
  },
  writeToAgent: {
    label: t("Write to the agent"),
    icon: MessagesSquare,
    section: "Revise",
    aliases: t("note message"),
    menu: "plan",
    ...during("awaiting-review", "changes-requested", "approved", "paused"),
    run: (editor) => composerOf(editor).setState({ focusRequest: "message" }),
  },
  leaveNote: {
    label: t("Leave a note"),
    icon: MessageSquare,
    section: "Revise",
    keys: ["C"],
    aliases: t("comment"),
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
    label: t("Outcome"),
    icon: FileText,
    section: "Go to",
    aliases: t("answer result"),
    ...during("finished"),
    run(editor) {
      editor.showPanel("answer");
      return focusPanel();
    },
  },
  copyToMyPlans: {
    label: t("Copy to my plans"),
    icon: CopyPlus,
    section: "Export",
    aliases: t("duplicate library run"),
    menu: "plan",
    // A followed file uses "Run here…" instead, which first explains what a run can do.
    applies: ({ live }) => isWatched(live.state) && !live.state.followed,
    run: copyToMyPlans,
  },
} satisfies Record<string, Command>;
