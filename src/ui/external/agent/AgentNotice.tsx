import type { ReactNode } from "react";
import { t } from "../../../base/i18n";
import { excerpt } from "../../../base/text";
import type { Entry } from "../../../engine/journal/events";
import type { PlanState } from "../../../engine/journal/state";
import type { AgentState, Closing } from "../../../engine/journal/supervision/events";
import { openProposals } from "../../../engine/status/open-proposals";
import { describeState } from "../../../external/following/describe-conflict";
import { pendingRequestOf, phaseOf } from "../../../external/supervision/phase";
import { graphOf } from "../../../plan/graph";
import { shownTitleOf } from "../../../plan/schema";
import { useEditor, useView } from "../../editor/editor";
import { useAnnouncement } from "../../editor/use-announcement";
import { Notice, type NoticeProps } from "../../kit/Notice";
import { rich } from "../../kit/rich";
import { useHasEnded } from "../../library/list/ended-reviews";
import { OtherPlansNotice } from "./OtherPlansNotice";

const ENDINGS: Record<Closing, (agent: ReactNode) => ReactNode> = {
  done: (agent) => rich("{agent} finished this plan. Edits no longer reach it.", { agent }),
  abandoned: (agent) => rich("{agent} abandoned this plan. Edits no longer reach it.", { agent }),
  replaced: (agent) => rich("{agent} left this plan for another. Edits no longer reach it.", { agent }),
  answered: (agent) =>
    rich("{agent} went on when you approved this plan in its own window. Edits no longer reach it.", { agent }),
};

export function AgentNotice() {
  const supervision = useView(({ state }) => state.supervision);
  const hasProposal = useView(({ state }) => openProposals(state).length > 0);
  const panel = useView((view) => view.panel);
  const request = useView(({ state }) => pendingRequestOf(state));
  const hasEnded = useHasEnded(useEditor().key, request);
  if (!supervision) return <OtherPlansNotice />;
  const [tone, text] = statusNoticeOf(supervision, hasProposal, hasEnded);
  // ProposalNotice already announces a proposal while the side panel shows something else.
  const hasOwnNotice = hasProposal && panel !== "default" && phaseOf(supervision) === "approved";
  return (
    <>
      {!hasOwnNotice && (
        <Notice banner tone={tone}>
          {text}
        </Notice>
      )}
      <OtherPlansNotice />
      <ProgressAnnouncer />
    </>
  );
}

function statusNoticeOf(
  supervision: AgentState,
  hasProposal: boolean,
  hasEnded: boolean,
): [NoticeProps["tone"], ReactNode] {
  const { closed, confirm, submissions } = supervision;
  const agent = <bdi className="font-medium">{excerpt(supervision.agent, 60) || t("The agent")}</bdi>;
  if (closed) return [closed === "done" ? "success" : "info", ENDINGS[closed](agent)];
  switch (phaseOf(supervision)) {
    case "awaiting-review":
      if (hasEnded)
        return [
          "info",
          rich(
            "{agent} is no longer waiting. You can still review this plan: it gets your decision if it submits the plan again.",
            { agent },
          ),
        ];
      return [
        "warning",
        submissions > 1
          ? rich("{agent} changed the plan, and waits for your review. It gets your edits and notes when you decide.", {
              agent,
            })
          : rich("{agent} waits for your review. It gets your edits and notes when you decide.", { agent }),
      ];
    case "changes-requested":
      return ["info", rich("{agent} was asked for changes. Its next version will appear here.", { agent })];
    case "paused":
      return ["info", rich("{agent} is paused. It can finish what it has begun, and starts nothing new.", { agent })];
    default:
      if (hasProposal) return ["warning", rich("{agent} proposes a change, and waits for your decision.", { agent })];
      return [
        "info",
        confirm
          ? rich("{agent} has your approval. It gets your edits and notes when it next checks the plan.", { agent })
          : rich("{agent} needs no approval. It gets your edits and notes when it next checks the plan.", { agent }),
      ];
  }
}

function announcementsFor({ plan }: PlanState, entry: Entry): string[] {
  if (entry.type !== "changed" || entry.change.author !== "agent") return [];
  return entry.change.ops.flatMap((op) => {
    const subtask = op.type === "set-subtask" && op.fields.state && graphOf(plan).get(op.id);
    return subtask ? describeState(shownTitleOf(subtask), subtask.state) : [];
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
