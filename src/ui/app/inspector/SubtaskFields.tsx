import { useEffect, useRef } from "react";
import type { PlanState } from "../../../engine/journal/state";
import { isWatched } from "../../../engine/status/watched";
import { isCodingPlan, runsCommand } from "../../../plan/coding";
import { reviseSubtask } from "../../../plan/edits";
import { forEachOf } from "../../../plan/for-each";
import type { SubtaskPatch } from "../../../plan/ops";
import { preservingGroupDetails } from "../../../plan/regroup";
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
import { Choice, ListField, Section, TextField } from "../../views/inspector/fields";
import { GroupFields } from "../../views/inspector/GroupFields";
import { CodingSlot } from "./CodingSlot";
import { DoneBy } from "./DoneBy";
import { Outcome, StatusNotice } from "./Outcome";
import { SelectionActions } from "./SelectionActions";

const LISTS = [
  ["inScope", "In scope", "What it should cover"],
  ["outOfScope", "Out of scope", "What it should leave to others"],
  ["mustInclude", "Must include", "Phrases that the outcome must contain"],
  ["produces", "Produces", "Names for the data that it makes"],
  ["consumes", "Consumes", "Names of inputs, or of what others produce"],
  ["tools", "Tools", "Also those that are not connected here"],
  ["group", "Group", "Its phase, outermost first"],
] as const;

/** An agent brings its own tools, and a command reads no instructions. */
function listsOf(subtask: Subtask) {
  if (!worksInRepository(subtask)) return LISTS;
  return LISTS.filter(([field]) => (runsCommand(subtask) ? field === "group" : field !== "tools"));
}

export function SubtaskFields({ state, subtask }: { state: PlanState; subtask: Subtask }) {
  const editor = useEditor();
  const revise = (fields: SubtaskPatch) => reviseSubtask(subtask.id, fields);
  const forEach = forEachOf(subtask);
  const execution = state.executions.get(subtask.id);
  const producedOutcome = subtask.state !== "DONE" || execution?.fingerprint === subtask.fingerprint;
  return (
    <>
      <Section>
        <NameField subtask={subtask} />
        <StatusNotice state={state} subtask={subtask} />
        <TextField
          label="Description"
          placeholder="What it does and yields"
          value={subtask.description}
          edit={(description) => revise({ description })}
        />
        <TextField
          label="Expected outcome"
          placeholder="How to tell that it is done"
          value={subtask.expectedOutcome}
          edit={(expectedOutcome) => revise({ expectedOutcome })}
        />
        {!isWatched(state) && !isCodingPlan(state.plan) && <SectionField plan={state.plan} subtask={subtask} />}
        <SelectionActions state={state} subtasks={[subtask]} />
        <SubtaskFindings state={state} subtask={subtask} />
        {state.supervision && <SubtaskNotes id={subtask.id} supervision={state.supervision} />}
      </Section>
      <CodingSlot state={state} subtask={subtask} />
      {forEach && <ItemsSection state={state} subtask={subtask} forEach={forEach} />}
      <GroupFields plan={state.plan} subtask={subtask} />
      <SubtaskDecisions state={state} subtask={subtask} />
      <SubtaskThoughts state={state} subtask={subtask} />
      <ToolCalls state={state} subtask={subtask} />
      <Outcome state={state} subtask={subtask} />
      <CheckedLinks>
        <EarlierOutcomes state={state} subtask={subtask} />
      </CheckedLinks>
      {execution && <CallDetails execution={execution} title={producedOutcome ? "Prompt" : "Latest prompt"} />}
      <Section>
        <Dependencies plan={state.plan} subtask={subtask} />
        {!isWatched(state) && (
          <>
            <DoneBy state={state} subtasks={[subtask]} />
            {!forEach && callsModel(subtask) && <ItemSourceField plan={state.plan} subtask={subtask} />}
            {!worksInRepository(subtask) && <ToolsField subtask={subtask} />}
          </>
        )}
      </Section>
      {!isWatched(state) && <DocumentUse plan={state.plan} subtask={subtask} />}
      <Section tight>
        <Disclosure title="More">
          <Choice
            label="Complexity"
            options={{ low: "Low", medium: "Medium", high: "High" }}
            value={subtask.complexity ?? "medium"}
            onChange={(complexity) => editor.edit(revise({ complexity }))}
          />
          {!runsCommand(subtask) && (
            <TextField
              label="Persona"
              placeholder="Who would do it best"
              value={subtask.persona}
              edit={(persona) => revise({ persona })}
            />
          )}
          {listsOf(subtask).map(([field, label, placeholder]) => (
            <ListField
              key={field}
              commitsOnBlur={field === "produces" || field === "consumes" || field === "tools"}
              label={label}
              placeholder={placeholder}
              value={subtask[field]}
              edit={(items) => preservingGroupDetails(revise({ [field]: items }))}
            />
          ))}
          <p className="text-xs text-muted">Lists take one item a line.</p>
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
      aria-label="Name"
      dir="auto"
      placeholder="Untitled"
      {...typing}
      onKeyDown={leaveOnEnterOrEscape(() => editor.camera?.focus(id))}
      className="field field-quiet field-sizing-content -mx-2 -mb-1 w-[calc(100%+1rem)] resize-none text-base leading-snug font-semibold tracking-tight"
    />
  );
}
