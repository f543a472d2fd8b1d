import { Check, Pencil } from "lucide-react";
import { useState } from "react";
import { t, translate } from "../../../base/i18n";
import { EXECUTORS } from "../../../engine/executors/executors";
import { enterOutcome } from "../../../engine/executors/person/person-executor";
import { currentOutcomeRecord, rejectedReplyOf } from "../../../engine/journal/outcome-history";
import { type Execution, isActive, type PlanState } from "../../../engine/journal/state";
import { mayPin } from "../../../engine/scheduler/outcome-edits";
import { bareReason, caveatsOf, hasOwnLabel, isBestEffort } from "../../../engine/status/caveats";
import { awaitsReview } from "../../../engine/status/coding-status";
import { waitingDraft } from "../../../engine/status/current-execution";
import { linkCheckForOutcome } from "../../../engine/status/link-check";
import { awaitsDecision } from "../../../engine/status/proposals";
import { isWatched } from "../../../engine/status/watched";
import { reviseSubtask } from "../../../plan/edits";
import { graphOf } from "../../../plan/graph";
import { type Subtask, shownTitleOf } from "../../../plan/schema";
import { sourcesOf } from "../../../plan/sources";
import { kindOf } from "../../../plan/subtask-kind";
import { useEditor } from "../../editor/editor";
import { useStreamedText, useStreamStatus } from "../../editor/stream-store";
import { Button } from "../../kit/Button";
import { TablesOf } from "../../kit/markdown/TableTools";
import { Notice } from "../../kit/Notice";
import { Passages } from "../../planning/revise/Passages";
import { CaveatList } from "../../running/answer/CaveatList";
import { PinButton } from "../../running/rerun/PinButton";
import { gridOf } from "../../running/rows/grid-rows";
import { CheckedMarkdown, SourceList } from "../../running/tool-calls/Sources";
import { Section, TextField } from "../../views/inspector/fields";
import { RejectedReply } from "./RejectedReply";

interface Props {
  state: PlanState;
  subtask: Subtask;
}

const now = () => new Date().toISOString();

export function Outcome({ state, subtask }: Props) {
  const editor = useEditor();
  const [editing, setEditing] = useState(false);
  const { id, outcome } = subtask;
  const execution = state.executions.get(id);
  const done = subtask.state === "DONE";

  const draft = waitingDraft(state, subtask);
  if (draft) {
    const title = awaitsDecision(state, id)
      ? t("Waiting for your decision")
      : awaitsReview(state, id)
        ? t("Waiting for your review")
        : t("Written, and still to be checked");
    return (
      <Section title={title}>
        <CheckedMarkdown text={draft} />
      </Section>
    );
  }
  if (execution?.failure && isActive(execution)) {
    return (
      <Section
        title={
          awaitsDecision(state, id) ? t("Failed, and waiting for your decision") : t("Failed, and still to be checked")
        }
      >
        <p className="wrap-anywhere">{translate(execution.failure.reason)}</p>
      </Section>
    );
  }
  // The grid of items already shows a table that is built from them.
  const hasGrid = gridOf(state, subtask) !== undefined;
  // Work in a repository has its transcript instead.
  if (isActive(execution))
    return hasGrid || execution.work ? null : <Streaming id={id} waiting={waitingText(execution)} />;
  const executor = EXECUTORS[kindOf(subtask).name];
  if ("complete" in executor && !done) {
    const markDone = () =>
      editor.edit((plan) => executor.complete(id, graphOf(plan).get(id)?.outcome ?? "", now())(plan));
    return (
      <Section>
        <TextField
          boxed
          label={t("Your outcome")}
          placeholder={t("What came of it? Later subtasks will read this.")}
          value={outcome}
          edit={(text) => reviseSubtask(id, { outcome: text, sampleOutcome: null, recordedCaveats: null })}
        />
        <Button icon={Check} className="self-start" onClick={() => editor.perform(markDone)}>
          {t("Mark done")}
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
          label={t("Your outcome")}
          value={outcome}
          edit={(text) => enterOutcome(id, text ?? "", now())}
        />
        <Button small icon={Check} className="self-start" onClick={() => setEditing(false)}>
          {t("Finish editing")}
        </Button>
      </Section>
    );
  }
  const rejected = rejectedReplyOf(state.outcomes, subtask);
  if (rejected) return <RejectedReply subtask={subtask} reply={rejected} isTable={hasGrid} />;
  // An outcome that was emptied must still be there to edit and unpin.
  if (outcome ? hasGrid && !done : !done || isWatched(state)) return null;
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
            {t("Edit")}
          </Button>
        )}
      </div>
      {isBestEffort(subtask) && (
        <Notice tone="warning">
          <span className="font-medium">{t("Best effort.")}</span> {bareReason(subtask)}
        </Notice>
      )}
      <CaveatList caveats={caveatsToList(state, subtask)} />
      {!outcome && <p className="text-muted">{t("It is empty.")}</p>}
      {outcome && !hasGrid && (
        <Passages subtask={id}>
          <TablesOf value={{ title: shownTitleOf(subtask), caveats: caveatsOf(state.plan, subtask).texts }}>
            <CheckedMarkdown by={(latest) => linkCheckForOutcome(latest, subtask)} withSourcePositions text={outcome} />
          </TablesOf>
        </Passages>
      )}
      {sourcesOf(subtask).length > 0 && (
        <div>
          <h3 className="caption mb-1">{t("Sources read")}</h3>
          <div className="prose text-xs">
            <SourceList label={t("Sources read")} sources={sourcesOf(subtask)} />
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
  if (subtask.sampleOutcome) return t("Sample outcome, written for this example");
  if (subtask.state !== "DONE") return t("Earlier outcome");
  const { source, reused, rejected } = currentOutcomeRecord(outcomes, subtask) ?? {};
  if (rejected) return t("Outcome, kept by you");
  return source === "person" ? t("Outcome, written by a person") : reused ? t("Outcome, reused") : t("Outcome");
}

function waitingText({ toolCalls, suspended }: Execution): string {
  const some = (status: string) => toolCalls.some((call) => call.status === status);
  if (some("asking")) return t("Waiting for you…");
  if (some("running")) return t("Waiting for a tool…");
  return suspended ? t("Waiting for its turn…") : t("Waiting for the model…");
}

function Streaming({ id, waiting }: { id: string; waiting: string }) {
  const text = useStreamedText(id) ?? "";
  const status = useStreamStatus(id);
  return (
    <Section title={t("Outcome so far")}>
      {text === "" && <p className="animate-pulse text-muted">{status ? translate(status) : waiting}</p>}
      <CheckedMarkdown streaming text={text} />
    </Section>
  );
}
