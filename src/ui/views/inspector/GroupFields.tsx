import { t } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { enclosingGroupDetails } from "../../../plan/group-details";
import { reviseGroup } from "../../../plan/regroup";
import type { Plan, Subtask } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { Choice, COMPLEXITY_LABELS, Section, TextField } from "./fields";

/** The fields of each group that contains the subtask, innermost first. */
export function GroupFields({ plan, subtask }: { plan: Plan; subtask: Subtask }) {
  const editor = useEditor();
  const groups = enclosingGroupDetails(plan, subtask).reverse();
  return groups.map(({ path, description, expectedOutcome, complexity }) => (
    <Section key={path.length}>
      <h3 dir="auto" className="text-xs font-semibold wrap-anywhere">
        {t("Part of {name}", { name: quote(path.at(-1) ?? "") })}
      </h3>
      <TextField
        label={t("About the group")}
        placeholder={t("What all its subtasks are told")}
        value={description}
        edit={(text) => reviseGroup({ path, description: text ?? undefined })}
      />
      {expectedOutcome !== undefined && (
        <TextField
          label={t("What the group should yield")}
          value={expectedOutcome}
          edit={(text) => reviseGroup({ path, expectedOutcome: text ?? "" })}
        />
      )}
      {complexity && (
        <Choice
          label={t("The group’s complexity")}
          options={COMPLEXITY_LABELS}
          value={complexity}
          onChange={(chosen) => editor.edit(reviseGroup({ path, complexity: chosen }))}
        />
      )}
    </Section>
  ));
}
