import { FileText, LoaderCircle, X } from "lucide-react";
import { useId, useMemo } from "react";
import { useStore } from "zustand";
import { joinTranslated, t, translate } from "../../../base/i18n";
import { isNamedAsTable, tableIn } from "../../../formats/rows/tables";
import { type AttachedDocument, PAGE_BREAK, pagesWithoutText } from "../../../plan/background";
import { IconButton } from "../../kit/Button";
import { Notice } from "../../kit/Notice";
import type { DocumentQueue } from "./document-queue";

/** The element id of the Attach button. A screen has at most one. */
export const ATTACH_BUTTON_ID = "attach-documents";

interface DocumentListProps {
  documents: readonly AttachedDocument[];
  queue: DocumentQueue;
  onRemove(document: AttachedDocument): void;
}

/** Lists the attached documents, the file that is being read, and any errors. */
export function DocumentList({ documents, queue, onRemove }: DocumentListProps) {
  const { reading, problems, warnings } = useStore(queue.view);
  // The pressed button is about to unmount, so move the focus first.
  const withFocusMoved = (act: () => void) => () => {
    document.getElementById(ATTACH_BUTTON_ID)?.focus();
    act();
  };
  return (
    <>
      {documents.length > 0 && (
        <ul aria-label={t("Documents")} className="flex flex-wrap gap-1.5">
          {[...documents.entries()].map(([index, document]) => (
            <Chip key={index} document={document} onRemove={withFocusMoved(() => onRemove(document))} />
          ))}
        </ul>
      )}
      {reading && (
        <p className="flex h-7 items-center gap-1.5 px-2 text-xs text-muted">
          {/* The announcement omits the page number, which changes too fast to be read aloud. */}
          <span role="status" className="sr-only">
            {t("Reading a document")}
          </span>
          <LoaderCircle className="size-3.5 animate-spin" />
          <span className="truncate tabular-nums">{translate(reading)}</span>
        </p>
      )}
      {warnings.length > 0 && documents.length > 0 && <Notice tone="warning">{joinTranslated(warnings)}</Notice>}
      {problems.length > 0 && (
        <Notice
          tone="error"
          control={<IconButton icon={X} label={t("Dismiss")} onClick={withFocusMoved(queue.dismiss)} />}
        >
          <div className="flex flex-col gap-1.5">
            {[...new Set(problems)].map((problem) => (
              <p key={problem}>{problem}</p>
            ))}
          </div>
        </Notice>
      )}
    </>
  );
}

function Chip({ document: { name, text }, onRemove }: { document: AttachedDocument; onRemove(): void }) {
  const id = useId();
  const pages = text.split(PAGE_BREAK).length;
  const rows = useMemo(() => isNamedAsTable(name) && tableIn(name, text)?.rows.length, [name, text]);
  const blank = useMemo(() => pagesWithoutText({ name, text }).length, [name, text]);
  return (
    <li className="flex h-7 max-w-full items-center gap-1.5 rounded-lg bg-wash pl-2 text-xs">
      <FileText className="size-3.5 text-muted" />
      <span id={id} dir="auto" title={name} className="truncate font-medium">
        {name}
      </span>
      <span className="whitespace-nowrap text-muted">
        {pages > 1
          ? t("{count, plural, one {# page} other {# pages}}", { count: pages })
          : rows
            ? t("{count, plural, one {# row} other {# rows}}", { count: rows })
            : t("{count, plural, one {# character} other {# characters}}", { count: text.length })}
        {blank > 0 && <span className="text-notice"> · {t("{count, number} with no text", { count: blank })}</span>}
      </span>
      {/* The file name is in the description, since a label like "Remove resume.pdf" would match "Resume". */}
      <IconButton
        icon={X}
        label={t("Remove document")}
        aria-describedby={id}
        onClick={onRemove}
        className="size-7! *:size-3.5!"
      />
    </li>
  );
}
