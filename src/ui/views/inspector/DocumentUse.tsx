import { t } from "../../../base/i18n";
import { originOf } from "../../../engine/status/item-list";
import { DOCUMENT_MODE_LABELS, type DocumentMode, documentModeOf, documentUseFor } from "../../../plan/document-use";
import { reviseSubtask } from "../../../plan/edits";
import { graphOf } from "../../../plan/graph";
import type { Plan, Subtask } from "../../../plan/schema";
import { callsModel } from "../../../plan/subtask-kind";
import { useEditor } from "../../editor/editor";
import { Choice, Section } from "./fields";

/** Chooses whether a subtask reads, searches or skips each of the plan's documents. */
export function DocumentUse({ plan: shown, subtask }: { plan: Plan; subtask: Subtask }) {
  const editor = useEditor();
  // An item is given its own row of the source, whatever is chosen here.
  const documents = shown.attachedDocuments?.filter(({ name }) => name !== originOf(shown, subtask)) ?? [];
  if (documents.length === 0 || !callsModel(subtask)) return null;
  const choose = (chosen: string, mode: DocumentMode) =>
    editor.edit((plan) => {
      // Read the latest plan, so that a quick second choice does not overwrite the first.
      const latest = graphOf(plan).get(subtask.id) ?? subtask;
      const use = documentUseFor(plan.attachedDocuments ?? [], (name) =>
        name === chosen ? mode : documentModeOf(latest, name),
      );
      return reviseSubtask(subtask.id, { documentUse: use ?? null })(plan);
    });
  return (
    <Section title={t("Documents that it reads")}>
      {documents.map(({ name }) => (
        <Choice
          key={name}
          label={name}
          options={DOCUMENT_MODE_LABELS}
          value={documentModeOf(subtask, name)}
          onChange={(mode) => choose(name, mode)}
        />
      ))}
      <p className="text-xs text-muted">
        {t("Search gives it only the passages that match its words. That costs less, and suits looking one thing up.")}
      </p>
    </Section>
  );
}
