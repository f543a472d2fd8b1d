import { Check, ChevronRight, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { t, translate } from "../../../base/i18n";
import { choiceOn, wasEdited } from "../../../engine/journal/part-ticks";
import { allow } from "../../../engine/scheduler/actions";
import { choosePart } from "../../../engine/scheduler/proposal-actions";
import { openProposals } from "../../../engine/status/open-proposals";
import { isWatched } from "../../../engine/status/watched";
import { differencesBetween } from "../../../insights/versions/differences";
import { graphOf } from "../../../plan/graph";
import type { ProposalPart } from "../../../plan/proposal";
import { shownTitleOf } from "../../../plan/schema";
import { makeRoomForProposal, useShowsThread } from "../../editor/composer";
import { type Editor, useEditor, useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Notice";
import { PanelHeader, SidePanel } from "../../kit/Workspace";
import { Coverage } from "../../running/timeline/Coverage";
import { CheckedMarkdown } from "../../running/tool-calls/Sources";
import { DifferenceField, DifferenceHeading } from "../../views/inspector/DifferenceFields";
import { Section } from "../../views/inspector/fields";
import { accept, proposalFocusStoreOf, reject, useProposalFocus } from "./decide";
import { PartRow } from "./PartRow";
import type { ProposalPreview } from "./proposal-preview";
import { headlineOf, partialAcceptWarning } from "./proposal-text";
import { TextEdits } from "./TextEdits";

/** Shows a proposal's reason and parts, and lets the user accept all, some or none of them. */
export function ProposalPanel({ shown }: { shown: ProposalPreview }) {
  const editor = useEditor();
  const state = useView((view) => view.state);
  const { proposed, parts, left } = shown;
  const warning = shown.conflict ?? partialAcceptWarning(shown);
  const open = openProposals(state);
  const index = open.indexOf(proposed);
  const next = open[index + 1] ?? open[0] ?? proposed;
  const inPlan = differencesBetween(state.plan, shown.after).plan;
  const choose = (part: ProposalPart, ticked: boolean) =>
    choosePart(editor.live, proposed.id, choiceOn(proposed, part, ticked));
  const nameOf = (id: string) =>
    shownTitleOf(parts.find((part) => part.id === id)?.after ?? graphOf(state.plan).get(id) ?? { name: id });
  const summary = useRef<HTMLDivElement>(null);
  const wantsFocus = useProposalFocus(({ id }) => id === proposed.id);
  useEffect(() => {
    if (!wantsFocus) return;
    summary.current?.focus();
    proposalFocusStoreOf(editor).setState({ id: undefined });
  }, [wantsFocus, editor]);
  const givesWay = useShowsThread();
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new proposal must be seen.
  useEffect(() => makeRoomForProposal(editor), [editor, proposed.id]);

  return (
    <SidePanel label={t("Proposed change")} hiddenWhenNarrow={givesWay}>
      <PanelHeader title={t("Proposed change")}>
        {parts.length > 0 && (
          <p className="pr-2.5 text-xs text-muted tabular-nums">
            {t("Affects {count, plural, one {# subtask} other {# subtasks}}", { count: parts.length })}
          </p>
        )}
        {open.length > 1 && (
          <Button
            small
            tone="quiet"
            icon={ChevronRight}
            className="flex-row-reverse"
            onClick={() => editor.view.setState({ shownProposalId: next.id })}
          >
            {t("{number} of {total}", { number: index + 1, total: open.length })}
          </Button>
        )}
      </PanelHeader>
      <div key={proposed.id} className="min-h-0 flex-1 animate-fade overflow-y-auto">
        <Section>
          <div ref={summary} tabIndex={-1} className="flex flex-col gap-2 rounded-sm outline-offset-4">
            <p className="font-semibold wrap-anywhere">{headlineOf(state.plan, proposed)}</p>
            <p dir="auto" className="border-l-2 border-line-strong pl-2.5 whitespace-pre-wrap wrap-anywhere">
              {translate(proposed.change.reason ?? "") || t("No reason was given.")}
            </p>
          </div>
          <TextEdits proposed={proposed} />
          {proposed.cause === "coverage" && <Coverage plan={state.plan} />}
        </Section>
        <ul aria-label={t("Parts")} className="border-b last:border-0 empty:hidden">
          {proposed.change.author === "agent" &&
            inPlan.map((difference) => (
              <li key={difference.label} className="flex flex-col gap-1.5 border-b px-4 py-2.5 last:border-0">
                <DifferenceHeading kind="changed" name={t("The plan")} />
                <DifferenceField difference={difference} />
              </li>
            ))}
          {parts.map((part) => (
            <PartRow
              key={part.id}
              part={withChosenDependencies(part, shown)}
              nameOf={nameOf}
              included={!left.has(part.id)}
              edited={wasEdited(proposed, part)}
              onChoose={(ticked) => choose(part, ticked)}
              onShow={() => editor.camera?.reveal(part.id)}
            />
          ))}
        </ul>
        {proposed.answer && (
          <Section title={t("The answer, if you skip the rest")}>
            <CheckedMarkdown text={proposed.answer} />
          </Section>
        )}
      </div>
      <div className="flex flex-col gap-2.5 border-t p-3">
        {warning && <Notice tone="warning">{translate(warning)}</Notice>}
        <DecisionButtons shown={shown} />
      </div>
    </SidePanel>
  );
}

/** In a revision, a part's dependencies vary with which other parts are accepted. */
function withChosenDependencies(
  part: ProposalPart,
  { proposed, left, after, conflict }: ProposalPreview,
): ProposalPart {
  return proposed.request && !conflict && !left.has(part.id) ? { ...part, after: graphOf(after).get(part.id) } : part;
}

function DecisionButtons({ shown }: { shown: ProposalPreview }) {
  const { proposed, parts, left, conflict } = shown;
  const editor = useEditor();
  const offersAutoAccept = useView(({ state }) => !state.autoAccept && !isWatched(state));
  const clickHandler = (decide: (editor: Editor, shown: ProposalPreview) => Promise<unknown>) => () =>
    editor.perform(() => decide(editor, shown));
  return (
    <>
      <div className="flex gap-2">
        <Button icon={X} className="flex-1" onClick={clickHandler(reject)}>
          {t("Reject")}
        </Button>
        <Button
          tone="primary"
          icon={Check}
          className="flex-1"
          disabled={Boolean(conflict)}
          onClick={clickHandler(accept)}
        >
          {left.size > 0
            ? t("Accept {chosen} of {total}", { chosen: parts.length - left.size, total: parts.length })
            : t("Accept")}
        </Button>
      </div>
      {!proposed.requested && offersAutoAccept && (
        <Button
          small
          tone="quiet"
          className="-my-1"
          disabled={Boolean(conflict)}
          onClick={clickHandler(() => accept(editor, shown).then(() => allow(editor.live, { autoAccept: true })))}
        >
          {t("Accept, and stop asking in this plan")}
        </Button>
      )}
    </>
  );
}
