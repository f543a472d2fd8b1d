import { excerpt } from "../../../base/text";
import type { Entry } from "../../../engine/journal/events";
import type { PlanState } from "../../../engine/journal/state";
import type { AgentState, Closing } from "../../../engine/journal/supervision/events";
import { openProposals } from "../../../engine/status/open-proposals";
import { phaseOf } from "../../../external/supervision/phase";
import { graphOf } from "../../../plan/graph";
import { titleOf } from "../../../plan/schema";
import { useView } from "../../editor/editor";
import { useAnnouncement } from "../../editor/use-announcement";
import { Notice, type NoticeProps } from "../../kit/Notice";
import { STATE_LABELS } from "../../views/canvas/state-labels";
import { OtherPlansNotice } from "./OtherPlansNotice";

const ENDINGS: Record<Closing, string> = {
  done: "finished this plan",
  abandoned: "abandoned this plan",
  replaced: "left this plan for another",
  answered: "went on when you approved this plan in its own window",
};

export function AgentNotice() {
  const supervision = useView(({ state }) => state.supervision);
  const hasProposal = useView(({ state }) => openProposals(state).length > 0);
  const panel = useView((view) => view.panel);
  if (!supervision) return <OtherPlansNotice />;
  const [tone, text] = statusNoticeOf(supervision, hasProposal);
  // ProposalNotice already announces a proposal while the side panel shows something else.
  const hasOwnNotice = hasProposal && panel !== "default" && phaseOf(supervision) === "approved";
  return (
    <>
      {!hasOwnNotice && (
        <Notice banner tone={tone}>
          <bdi className="font-medium">{excerpt(supervision.agent, 60) || "The agent"}</bdi> {text}
        </Notice>
      )}
      <OtherPlansNotice />
      <ProgressAnnouncer />
    </>
  );
}

function statusNoticeOf(supervision: AgentState, hasProposal: boolean): [NoticeProps["tone"], string] {
  const { closed, confirm, submissions } = supervision;
  if (closed) return [closed === "done" ? "success" : "info", `${ENDINGS[closed]}. Edits no longer reach it.`];
  switch (phaseOf(supervision)) {
    case "awaiting-review":
      return [
        "warning",
        `${submissions > 1 ? "changed the plan, and " : ""}waits for your review. It gets your edits and notes when you decide.`,
      ];
    case "changes-requested":
      return ["info", "was asked for changes. Its next version will appear here."];
    case "paused":
      return ["info", "is paused. It can finish what it has begun, and starts nothing new."];
    default:
      if (hasProposal) return ["warning", "proposes a change, and waits for your decision."];
      return [
        "info",
        `${confirm ? "has your approval" : "needs no approval"}. Your edits and notes reach it if it calls the notebook again.`,
      ];
  }
}

function announcementsFor({ plan }: PlanState, entry: Entry): string[] {
  if (entry.type !== "changed" || entry.change.author !== "agent") return [];
  return entry.change.ops.flatMap((op) => {
    const subtask = op.type === "set-subtask" && op.fields.state && graphOf(plan).get(op.id);
    return subtask ? `${titleOf(subtask)}: ${STATE_LABELS[subtask.state].toLowerCase()}.` : [];
  });
}

/** Announces status changes to screen readers, since the cards show them only by colour. */
function ProgressAnnouncer() {
  const text = useAnnouncement(announcementsFor);
  return (
    <p aria-live="polite" className="sr-only">
      {text}
    </p>
  );
}
