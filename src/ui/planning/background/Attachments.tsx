import { Paperclip } from "lucide-react";
import { useMemo } from "react";
import { t, translate } from "../../../base/i18n";
import { blankPageWarnings } from "../../../plan/documents";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Notice";
import { ATTACH_BUTTON_ID, DocumentList } from "./DocumentList";
import { goalDocumentQueue, removeAttachment, useAttachments } from "./goal-attachments";

export function AttachButton() {
  return (
    <Button
      id={ATTACH_BUTTON_ID}
      tone="quiet"
      small
      iconOnlyWhenNarrow
      icon={Paperclip}
      title={t("Attach text, PDF, Word or Excel")}
      onClick={goalDocumentQueue.pick}
    >
      {t("Attach")}
    </Button>
  );
}

export function Attachments() {
  const { documents } = useAttachments();
  const warnings = useMemo(() => blankPageWarnings(documents), [documents]);
  return (
    <div className="flex flex-col gap-1.5 px-2.5 pt-1 empty:hidden">
      <DocumentList documents={documents} queue={goalDocumentQueue} onRemove={removeAttachment} />
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {translate(warning)}
        </Notice>
      ))}
    </div>
  );
}
