import { atMost, joinMessages, msg } from "../../base/messages";
import { quote } from "../../base/text";
import type { KnownTool } from "../../engine/executors/model/tool-use/tool";
import type { LivePlan } from "../../engine/journal/live-plan";
import type { PlanState, ProposalRecord } from "../../engine/journal/state";
import { readerFor } from "../../engine/reading/reader";
import { openProposals } from "../../engine/status/open-proposals";
import { whyNotApplicable } from "../../engine/status/proposals";
import { askForJson } from "../../llm/ask-for-json";
import type { Model } from "../../llm/model";
import type { RevisionRequest } from "../../plan/revision";
import { joinedParts } from "../../plan/sections";
import { replyFormat } from "../replies/reply-format";
import {
  type OptionalField,
  partialReason,
  type Revision,
  readRevision,
  revisionFormat,
} from "../replies/revision-reply";
import { EVERYTHING, isWanted, type Material, materialFor, unreadSection, withinAllowance } from "./material";
import { revisionMessages, revisionPurpose } from "./revision-prompt";

export interface RevisionOptions {
  model: Model;
  signal: AbortSignal;
  /** The tools that the model may assign to subtasks. */
  tools?: readonly KnownTool[];
  /** Nobody will review the change or start a run after it. */
  unattended?: boolean;
  /** Called with the reply's words so far. */
  onReply?(text: string): void;
  /** Called with progress, while long material is read in parts. */
  onProgress?(status: string): void;
  /** Called before a retry, with why the last attempt failed. */
  onSetback?(message: string): void;
}

/** The conversation's latest proposal that is still open, which a follow-up may replace. */
export function refinableProposal(state: PlanState): ProposalRecord | undefined {
  return openProposals(state).findLast(({ id }) => state.turns.some(({ proposal }) => proposal === id));
}

/** Asks for the reply to a message, and again with whatever else the model needs to read. */
export async function askForRevision(
  live: LivePlan,
  request: RevisionRequest,
  options: RevisionOptions,
): Promise<Revision> {
  const { model, signal, tools, unattended, onReply, onProgress, onSetback } = options;
  const reader = readerFor(model, { ...revisionPurpose(live.state, request), signal, onProgress, onSetback });
  const wanted = new Set<string>();
  for (;;) {
    // The user may edit meanwhile. Each attempt shows the latest plan, and its reply is parsed against that version.
    let shown = live.state.plan;
    let unread: Material[] = [];
    const all = materialFor(live.state, request);
    const optional = all.filter((item) => !isWanted(item, wanted));
    const fields = fieldsFor(live.state, request, options, optional.length > 0);
    const { value } = await askForJson<Revision>(reader.model, {
      messages(correction, room) {
        shown = live.state.plan;
        return revisionMessages(shown, request, {
          now: live.clock.now(),
          small: model.small,
          room,
          tools,
          fields,
          material: withinAllowance(all, wanted, model.small),
          describeUnread(fitted) {
            const texts = new Set(fitted.map(({ text }) => text));
            unread = optional.filter(({ text }) => !texts.has(text));
            return unreadSection(unread);
          },
          fit: reader.fit,
        })(correction, room);
      },
      json: replyFormat(model, "revision", revisionFormat(tools, fields)),
      read(reply) {
        const read = readRevision(reply, shown, request, { tools, unattended });
        const proposal = "value" in read && read.value.proposal;
        const obstacle = proposal && whyNotApplicable(live.state.plan, proposal);
        if (!obstacle) return read;
        return {
          problem:
            shown === live.state.plan ? obstacle : joinMessages([msg("The plan was edited meanwhile."), obstacle]),
        };
      },
      signal,
      onText: onReply && ((text) => void onReply(partialReason(text))),
      onSetback,
    });
    signal.throwIfAborted();

    // A small model cannot tell what it lacks, so a question to it is answered from every outcome.
    const names = model.small && !value.proposal ? ["outcomes"] : (value.read ?? []);
    const isUnknown = (name: string) => !model.small && !all.some((item) => item.names.includes(name));
    const more = names.map((name) => (isUnknown(name) ? EVERYTHING : name));
    if (!unread.some((item) => isWanted(item, new Set(more)))) {
      const skipped = model.small && !value.proposal ? unread.map(({ title }) => quote(title)) : [];
      return withCaveat(value, [...skipped, ...reader.leftOut()]);
    }
    // A second request gets everything, so that a model cannot run up a call for each text.
    for (const name of wanted.size > 0 ? [EVERYTHING] : more) wanted.add(name);
    onReply?.("");
  }
}

function withCaveat(revision: Revision, leftOut: readonly string[]): Revision {
  if (leftOut.length === 0) return revision;
  const caveat = msg("This reply had to do without: {texts}", { texts: atMost(leftOut) });
  return { ...revision, reason: joinMessages([revision.reason, caveat], "\n\n") };
}

/** The fields that can be of use now. A small model fills in whatever it is offered, so it gets only its subject's. */
function fieldsFor(
  state: PlanState,
  request: RevisionRequest,
  { model: { small }, unattended }: RevisionOptions,
  mayBeUnread: boolean,
): OptionalField[] {
  const { scope, assumption, passage } = request.kind === "instruction" ? request : {};
  const done = state.plan.subtasks.filter((subtask) => subtask.state === "DONE" && subtask.outcome);
  const offered: [OptionalField, unknown][] = [
    ["read", mayBeUnread && !small],
    ["assumptions", small ? assumption : !(unattended && scope)],
    ["rewrite", small ? passage : done.length > 0],
    ["redo", !unattended && done.some(({ id }) => !small || scope?.includes(id))],
    ["order", !small && joinedParts(state.plan).length > 0],
    ["replaces", refinableProposal(state)],
  ];
  return offered.flatMap(([field, isOffered]) => (isOffered ? field : []));
}
