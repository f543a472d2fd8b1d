import type { ProposalRecord } from "../../../engine/journal/state";
import { graphOf } from "../../../plan/graph";
import { partsOf } from "../../../plan/proposal";
import { shownTitleOf } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { DecidedPart } from "./PartRow";
import { TextEdits } from "./TextEdits";

/** The diff of a proposal that has been decided, against the subtasks as its author saw them. */
export function PastChange({ proposed }: { proposed: ProposalRecord }) {
  const { plan } = useEditor();
  const { seen, fate } = proposed;
  const parts = partsOf({ ...plan, subtasks: seen }, proposed, () => false);
  const nameOf = (id: string) => shownTitleOf(graphOf(plan).get(id) ?? { name: id });
  const left = fate?.accepted ? fate.left : [];
  return (
    <div className="flex flex-col gap-2 border-l-2 pl-2.5">
      <TextEdits proposed={proposed} />
      {parts.map((part) => (
        <DecidedPart key={part.id} part={part} nameOf={nameOf} included={!left.includes(part.id)} />
      ))}
    </div>
  );
}
