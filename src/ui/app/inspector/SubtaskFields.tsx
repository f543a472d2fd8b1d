import { useEffect, useRef, useState } from "react";
import { t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { waitsForPerson } from "../../../engine/status/subtask-status";
import { isWatched } from "../../../engine/status/watched";
import { isCodingPlan } from "../../../plan/coding";
import { reviseSubtask } from "../../../plan/edits";
import { forEachOf } from "../../../plan/for-each";
import type { Subtask } from "../../../plan/schema";
import { callsModel, worksInRepository } from "../../../plan/subtask-kind";
import { useEditor, useView } from "../../editor/editor";
import { useFieldDraft } from "../../editor/use-field-draft";
import { SubtaskNotes } from "../../external/supervision/Notes";
import { Disclosure } from "../../kit/Disclosure";
import { leaveOnEnterOrEscape } from "../../kit/keys";
import { SubtaskThoughts } from "../../planning/exploring/Explored";
import { SubtaskFindings } from "../../planning/findings/Findings";
import { SectionField } from "../../planning/sections/SectionFields";
import { EarlierOutcomes } from "../../running/rerun/EarlierOutcomes";
import { ItemSourceField } from "../../running/rows/ItemSourceField";
import { ItemsSection } from "../../running/rows/ItemsSection";
import { SubtaskDecisions } from "../../running/timeline/Decisions";
import { CheckedLinks } from "../../running/tool-calls/Sources";
import { ToolCalls } from "../../running/tool-calls/ToolCalls";
import { ToolsField } from "../../running/tool-calls/ToolsField";
import { CallDetails } from "../../views/inspector/CallDetails";
import { Dependencies } from "../../views/inspector/Dependencies";
import { DocumentUse } from "../../views/inspector/DocumentUse";
import { Section, TextField } from "../../views/inspector/fields";
import { GroupFields } from "../../views/inspector/GroupFields";
import { CodingSlot } from "./CodingSlot";
import { DoneBy } from "./DoneBy";
import { FinerFields } from "./FinerFields";
import { Outcome } from "./Outcome";
import { SelectionActions } from "./SelectionActions";
import { StatusNotice } from "./StatusNotice";
import { WorkerLine } from "./WorkerLine";

/** What the subtask has to show comes first once it has started, and until then what it is asked to do. */
export function SubtaskFields({ state, subtask }: { state: PlanState; subtask: Subtask }) {
  const { plan } = state;
  const watched = isWatched(state);
  const forEach = forEachOf(subtask);
  const execution = state.executions.get(subtask.id);
  const producedOutcome = subtask.state !== "DONE" || execution?.fingerprint === subtask.fingerprint;
  // Fixed while the subtask is selected, so that no field moves as the user types in it.
  const [{ leadsWithWork, hasSection, hasTools }] = useState(() => ({
    leadsWithWork: !watched && (subtask.state !== "TODO" || waitsForPerson(plan, subtask)),
    hasSection: Boolean(subtask.section),
    hasTools: Boolean(subtask.tools?.length),
  }));
  const sectionField = !watched && !isCodingPlan(plan) && <SectionField plan={plan} subtask={subtask} />;
  const toolsField = !watched && !worksInRepository(subtask) && <ToolsField subtask={subtask} />;
  const task = (
    <>
      <TextField
        label={t("Description")}
        placeholder={t("What it should do")}
        value={subtask.description}
        edit={(description) => reviseSubtask(subtask.id, { description })}
      />
      <TextField
        label={t("Expected outcome")}
        placeholder={t("How to tell that it is done")}
        value={subtask.expectedOutcome}
        edit={(expectedOutcome) => reviseSubtask(subtask.id, { expectedOutcome })}
      />
      {hasSection && sectionField}
    </>
  );
  return (
    <>
      <Section>
        <NameField subtask={subtask} />
        <WorkerLine state={state} subtask={subtask} />
        <StatusNotice state={state} subtask={subtask} />
        {!leadsWithWork && task}
        <SelectionActions state={state} subtasks={[subtask]} />
        <SubtaskFindings state={state} subtask={subtask} />
        {state.supervision && <SubtaskNotes id={subtask.id} supervision={state.supervision} />}
      </Section>
      <CodingSlot state={state} subtask={subtask} />
      {forEach && <ItemsSection state={state} subtask={subtask} forEach={forEach} />}
      <SubtaskDecisions state={state} subtask={subtask} />
      <SubtaskThoughts state={state} subtask={subtask} />
      <ToolCalls state={state} subtask={subtask} />
      <Outcome state={state} subtask={subtask} />
      <CheckedLinks>
        <EarlierOutcomes state={state} subtask={subtask} />
      </CheckedLinks>
      {leadsWithWork && <Section>{task}</Section>}
      <Section>
        <Dependencies plan={plan} subtask={subtask} />
        {!watched && <DoneBy state={state} subtasks={[subtask]} />}
        {!watched && !forEach && callsModel(subtask) && <ItemSourceField plan={plan} subtask={subtask} />}
        {hasTools && toolsField}
      </Section>
      {!watched && <DocumentUse plan={plan} subtask={subtask} />}
      <GroupFields plan={plan} subtask={subtask} />
      {execution && <CallDetails execution={execution} title={producedOutcome ? t("Prompt") : t("Latest prompt")} />}
      <Section tight>
        <Disclosure title={t("More fields")}>
          {!hasTools && toolsField}
          {!hasSection && sectionField}
          <FinerFields subtask={subtask} />
        </Disclosure>
      </Section>
    </>
  );
}

function NameField({ subtask: { id, name } }: { subtask: Subtask }) {
  const editor = useEditor();
  const field = useRef<HTMLTextAreaElement>(null);
  const { draft, ...typing } = useFieldDraft(name, (text) => reviseSubtask(id, { name: text }));
  const wanted = useView(({ renamingId }) => renamingId === id);

  useEffect(() => {
    if (!wanted) return;
    field.current?.focus();
    field.current?.select();
    editor.view.setState({ renamingId: undefined });
  }, [wanted, editor]);
  useEffect(() => {
    editor.streams.setTypedName(id, draft);
    return () => editor.streams.setTypedName(id, undefined);
  }, [editor, id, draft]);

  return (
    <textarea
      ref={field}
      aria-label={t("Name")}
      dir="auto"
      placeholder={t("Untitled")}
      {...typing}
      onKeyDown={leaveOnEnterOrEscape(() => editor.camera?.focus(id))}
      className="field field-quiet field-sizing-content -mx-2 -mb-1 w-[calc(100%+1rem)] resize-none text-base leading-snug font-semibold tracking-tight"
    />
  );
}
