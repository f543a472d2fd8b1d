import { FileText, History, Paperclip } from "lucide-react";
import { useEffect } from "react";
import { joinTranslated, t } from "../../../base/i18n";
import { memo } from "../../../base/memo";
import { msg } from "../../../base/messages";
import type { PlanState } from "../../../engine/journal/state";
import { attachDocument, removeDocument } from "../../../formats/document-edits";
import type { RecalledPassage } from "../../../plan/background";
import { byUser } from "../../../plan/edits";
import { type Editor, useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Disclosure } from "../../kit/Disclosure";
import { DocumentDrop } from "../../kit/FileDrop";
import { Section } from "../../views/inspector/fields";
import { ATTACH_BUTTON_ID, DocumentList } from "./DocumentList";
import { DocumentQueue } from "./document-queue";
import { indexInBackground } from "./index-in-background";

/** Stored per editor, so that an error is still reported if it occurs while the panel is unmounted. */
const documentQueueOf = memo(
  (editor: Editor) => new DocumentQueue((documents) => editor.history.apply(attachDocument(...documents))),
);

export function PlanBackground({ state: { plan } }: { state: PlanState }) {
  const editor = useEditor();
  const queue = documentQueueOf(editor);
  const { attachedDocuments: documents = [], recalledForPlanning: recalled = [], subtasks } = plan;
  useEffect(() => void indexInBackground(plan.attachedDocuments ?? []), [plan.attachedDocuments]);
  const hasOutcomes = subtasks.some(({ state }) => state === "DONE");
  return (
    <>
      <Section>
        <DocumentDrop onFiles={queue.add} className="flex flex-col gap-1.5">
          <div className="-my-1 flex items-center justify-between">
            <h3 className="caption">{t("Documents")}</h3>
            <Button id={ATTACH_BUTTON_ID} tone="quiet" small icon={Paperclip} onClick={queue.pick} className="-mr-2">
              {t("Attach")}
            </Button>
          </div>
          <DocumentList
            documents={documents}
            queue={queue}
            onRemove={(document) => void editor.edit(removeDocument(document))}
          />
          <p className="text-xs text-muted">
            {joinTranslated([
              documents.length === 0 && t("Text, PDF, Word or Excel."),
              t("Each subtask reads them in full, unless you change that on its card."),
              hasOutcomes && t("If you attach or remove one, finished subtasks need to run again."),
            ])}
          </p>
        </DocumentDrop>
      </Section>
      {recalled.length > 0 && <Recalled recalled={recalled} />}
    </>
  );
}

function Recalled({ recalled }: { recalled: readonly RecalledPassage[] }) {
  const editor = useEditor();
  const plans = recalled.filter(({ from }) => from === "plan").length;
  const passages = recalled.length - plans;
  const hint = [
    plans > 0 && t("{count, plural, one {# plan} other {# plans}}", { count: plans }),
    passages > 0 && t("{count, plural, one {# passage} other {# passages}}", { count: passages }),
  ];
  const forget = () =>
    byUser(msg("Remove what was used in planning"), [{ type: "set-plan", fields: { recalledForPlanning: null } }]);
  return (
    <Section tight>
      <Disclosure title={t("Used in planning")} hint={joinTranslated(hint, " · ")}>
        {[...recalled.entries()].map(([index, { from, title, text }]) => (
          <div key={index}>
            <h4 className="mb-1 flex gap-1.5 text-xs font-medium wrap-anywhere *:first:mt-px *:first:size-3.5 *:first:text-muted">
              {from === "plan" ? <History /> : <FileText />}
              <span dir="auto">{from === "plan" ? t("Earlier plan: {title}", { title }) : title}</span>
            </h4>
            <p dir="auto" className="rounded-lg bg-wash p-2.5 text-xs leading-normal whitespace-pre-wrap wrap-anywhere">
              {text}
            </p>
          </div>
        ))}
        <div className="flex items-center gap-3">
          <p className="flex-1 text-xs text-muted">
            {t("No export or link holds your other plans, and no run needs this text.")}
          </p>
          <Button small onClick={() => void editor.edit(forget)}>
            {t("Remove this text")}
          </Button>
        </div>
      </Disclosure>
    </Section>
  );
}
