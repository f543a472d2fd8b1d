import { t, tc } from "../../../base/i18n";
import { runsCommand } from "../../../plan/coding";
import { reviseSubtask } from "../../../plan/edits";
import type { SubtaskPatch } from "../../../plan/ops";
import { preservingGroupDetails } from "../../../plan/regroup";
import type { Subtask } from "../../../plan/schema";
import { worksInRepository } from "../../../plan/subtask-kind";
import { useEditor } from "../../editor/editor";
import { Choice, COMPLEXITY_LABELS, ListField, TextField } from "../../views/inspector/fields";

const LISTS = [
  ["inScope", t("In scope"), t("What it should cover")],
  ["outOfScope", t("Out of scope"), t("What it should leave to others")],
  ["mustInclude", t("Must include"), t("Phrases that the outcome must contain")],
  ["produces", t("Produces"), t("Names for the data that it makes")],
  ["consumes", t("Consumes"), t("Names of inputs, or of what others produce")],
  ["tools", t("Tools"), t("Also those that are not connected here")],
  ["group", tc("field", "Group"), t("The groups that it is in, outermost first")],
] as const;

/** An agent brings its own tools, and a command reads no instructions. */
function listsOf(subtask: Subtask) {
  if (!worksInRepository(subtask)) return LISTS;
  return LISTS.filter(([field]) => (runsCommand(subtask) ? field === "group" : field !== "tools"));
}

/** The fields of a subtask that few users change. */
export function FinerFields({ subtask }: { subtask: Subtask }) {
  const editor = useEditor();
  const revise = (fields: SubtaskPatch) => reviseSubtask(subtask.id, fields);
  return (
    <>
      <Choice
        label={t("Complexity")}
        options={COMPLEXITY_LABELS}
        value={subtask.complexity ?? "medium"}
        onChange={(complexity) => editor.edit(revise({ complexity }))}
      />
      {!runsCommand(subtask) && (
        <TextField
          label={t("Persona")}
          placeholder={t("Who would do it best")}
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
      <p className="text-xs text-muted">{t("Lists take one item a line.")}</p>
    </>
  );
}
