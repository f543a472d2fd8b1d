import { Check, Pencil } from "lucide-react";
import { useState } from "react";
import { quote } from "../../../base/text";
import { EXECUTORS } from "../../../engine/executors/executors";
import { enterOutcome } from "../../../engine/executors/person/person-executor";
import { currentOutcomeRecord, rejectedReplyOf } from "../../../engine/journal/outcome-history";
import { type Execution, isActive, type PlanState } from "../../../engine/journal/state";
import { mayPin } from "../../../engine/scheduler/outcome-edits";
import { bareReason, caveatsOf, hasOwnLabel, isBestEffort } from "../../../engine/status/caveats";
import { whyNotAllowed } from "../../../engine/status/coding-setup";
import { awaitsReview } from "../../../engine/status/coding-status";
import { waitingDraft } from "../../../engine/status/current-execution";
import { linkCheckForOutcome } from "../../../engine/status/link-check";
import { awaitsDecision } from "../../../engine/status/proposals";
import { previewRun } from "../../../engine/status/run-preview";
import { hasFailed, statusOf } from "../../../engine/status/subtask-status";
import { isNotNeeded } from "../../../insights/run-summary";
import { reviseSubtask } from "../../../plan/edits";
import { graphOf } from "../../../plan/graph";
import { type Subtask, titleOf } from "../../../plan/schema";
import { sourcesOf } from "../../../plan/sources";
import { kindOf, worksInRepository } from "../../../plan/subtask-kind";
import { useEditor } from "../../editor/editor";
import { useStreamedText, useStreamStatus } from "../../editor/stream-store";
import { Button } from "../../kit/Button";
import { TablesOf } from "../../kit/markdown/TableTools";
import { Notice } from "../../kit/Notice";
import { Passages } from "../../planning/revise/Passages";
import { CaveatList } from "../../running/answer/CaveatList";
import { PinButton } from "../../running/rerun/PinButton";
import { gridOf } from "../../running/rows/grid-rows";
import { FailureWithOutput } from "../../running/tool-calls/ProgramOutput";
import { CheckedMarkdown, SourceList } from "../../running/tool-calls/Sources";
import { Section, TextField } from "../../views/inspector/fields";
import { RejectedReply } from "./RejectedReply";

interface Props {
  state: PlanState;
  subtask: Subtask;
}

const now = () => new Date().toISOString();

/** Explains why a subtask is abandoned, blocked or stale, and what to do next. */
export function StatusNotice({ state, subtask }: Props) {
  const { blockedBy, stale, open } = statusOf(state.plan, subtask);
  if (isNotNeeded(subtask)) {
    return (
      <Notice tone="info">
        <span className="font-medium">Not needed.</span> The reviewer found the goal met without it.{" "}
        {bareReason(subtask)}
      </Notice>
    );
  }
  if (subtask.state === "ABANDONED") {
    const { reason } = subtask;
    if (!reason) return null;
    if (!hasFailed(subtask)) return <Notice tone="info">{reason}</Notice>;
    return <Notice tone="error">{worksInRepository(subtask) ? <FailureWithOutput text={reason} /> : reason}</Notice>;
  }
  if (blockedBy) {
    return (
      <Notice tone="warning">It waits for {quote(titleOf(blockedBy))}, which failed. Retry or abandon that one.</Notice>
    );
  }
  const notAllowed = whyNotAllowed(state, subtask);
  if (notAllowed) return <Notice tone="warning">{notAllowed} Approve shows all that would run.</Notice>;
  if (!stale) return null;
  return (
    <Notice tone="warning">
      What this outcome was made from has changed. {open ? nextRunText(state, subtask) : whyItStays(subtask)}
    </Notice>
  );
}

function nextRunText(state: PlanState, subtask: Subtask): string {
  return previewRun(state).reused.includes(subtask.id)
    ? "The next run brings back an earlier one, with no call."
    : "The next run does it again.";
}

function whyItStays(subtask: Subtask): string {
  return mayPin(subtask)
    ? "It is pinned, so it stays. Unpin it to have it done again."
    : "A person wrote it, so it stays.";
}

export function Outcome({ state, subtask }: Props) {
  const editor = useEditor();
  const [editing, setEditing] = useState(false);
  const { id, outcome } = subtask;
  const execution = state.executions.get(id);
  const done = subtask.state === "DONE";

  const draft = waitingDraft(state, subtask);
  if (draft) {
    const awaited = awaitsDecision(state, id)
      ? "your decision"
      : awaitsReview(state, id)
        ? "your review"
        : "its verdict";
    return (
      <Section title={`Draft, awaiting ${awaited}`}>
        <CheckedMarkdown text={draft} />
      </Section>
    );
  }
  if (execution?.failure && isActive(execution)) {
    return (
      <Section title={`Failed try, awaiting ${awaitsDecision(state, id) ? "your decision" : "its verdict"}`}>
        <p className="wrap-anywhere">{execution.failure.reason}</p>
      </Section>
    );
  }
  // The grid of items already shows a table that is built from them.
  const hasGrid = gridOf(state, subtask) !== undefined;
  // Work in a repository has its transcript instead.
  if (isActive(execution))
    return hasGrid || execution.work ? null : <Streaming id={id} waitsFor={awaitedBy(execution)} />;
  const executor = EXECUTORS[kindOf(subtask).name];
  if ("complete" in executor && !done) {
    const markDone = () =>
      editor.edit((plan) => executor.complete(id, graphOf(plan).get(id)?.outcome ?? "", now())(plan));
    return (
      <Section>
        <TextField
          boxed
          label="Your outcome"
          placeholder="What came of it? Later subtasks will read this."
          value={outcome}
          edit={(text) => reviseSubtask(id, { outcome: text, sampleOutcome: null, recordedCaveats: null })}
        />
        <Button tone="primary" icon={Check} className="self-start" onClick={() => editor.perform(markDone)}>
          Mark done
        </Button>
      </Section>
    );
  }
  if (editing) {
    return (
      <Section>
        <TextField
          boxed
          commitsOnBlur
          focusOnMount
          label="Your outcome"
          value={outcome}
          edit={(text) => enterOutcome(id, text ?? "", now())}
        />
        <Button small icon={Check} className="self-start" onClick={() => setEditing(false)}>
          Finish editing
        </Button>
      </Section>
    );
  }
  const rejected = rejectedReplyOf(state.outcomes, subtask);
  if (rejected) return <RejectedReply subtask={subtask} reply={rejected} isTable={hasGrid} />;
  if (!outcome || (hasGrid && !done)) return null;
  return (
    <Section>
      <div className="-my-1 flex min-h-7 items-center">
        <h3 className="caption mr-auto">{captionOf(state, subtask)}</h3>
        {mayPin(subtask) && <PinButton subtask={subtask} />}
        {done && (
          <Button
            small
            tone="quiet"
            icon={Pencil}
            data-control="edit-outcome"
            className="-mr-2"
            onClick={() => setEditing(true)}
          >
            Edit
          </Button>
        )}
      </div>
      {isBestEffort(subtask) && (
        <Notice tone="warning">
          <span className="font-medium">Best effort.</span> {bareReason(subtask)}
        </Notice>
      )}
      <CaveatList caveats={caveatsToList(state, subtask)} />
      {!hasGrid && (
        <Passages subtask={id}>
          <TablesOf value={{ title: titleOf(subtask), caveats: caveatsOf(state.plan, subtask).texts }}>
            <CheckedMarkdown by={(latest) => linkCheckForOutcome(latest, subtask)} withSourcePositions text={outcome} />
          </TablesOf>
        </Passages>
      )}
      {sourcesOf(subtask).length > 0 && (
        <div>
          <h3 className="caption mb-1">Sources read</h3>
          <div className="prose text-xs">
            <SourceList label="Sources read" sources={sourcesOf(subtask)} />
          </div>
        </div>
      )}
    </Section>
  );
}

function caveatsToList({ plan }: PlanState, subtask: Subtask): string[] {
  const { own, texts } = caveatsOf(plan, subtask);
  const labelled = own.filter(hasOwnLabel).map(({ text }) => text);
  return texts.filter((text) => !labelled.includes(text));
}

function captionOf({ outcomes }: PlanState, subtask: Subtask): string {
  if (subtask.sampleOutcome) return "Sample outcome, written for this example";
  if (subtask.state !== "DONE") return "Earlier outcome";
  const { source, reused, rejected } = currentOutcomeRecord(outcomes, subtask) ?? {};
  if (rejected) return "Outcome, kept by you";
  return source === "person" ? "Outcome, written by a person" : reused ? "Outcome, reused" : "Outcome";
}

function awaitedBy({ toolCalls, suspended }: Execution): string {
  const some = (status: string) => toolCalls.some((call) => call.status === status);
  return some("asking") ? "you" : some("running") ? "a tool" : suspended ? "a slot" : "the model";
}

function Streaming({ id, waitsFor }: { id: string; waitsFor: string }) {
  const text = useStreamedText(id) ?? "";
  const status = useStreamStatus(id);
  return (
    <Section title="Outcome so far">
      {text === "" && <p className="animate-pulse text-muted">{status ?? `Waiting for ${waitsFor}…`}</p>}
      <CheckedMarkdown streaming text={text} />
    </Section>
  );
}
