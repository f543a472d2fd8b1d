import { ChevronDown } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { t, tc, translate } from "../../../base/i18n";
import { addMessages } from "../../../base/messages";
import type { ImportReport } from "../../../formats/import-report";
import { canParallelise } from "../../../planning/checks/find-parallel";
import { useEditor, useView } from "../../editor/editor";
import { dismissImportReport, useImportReport } from "../../editor/import-report";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Notice";
import { PARALLEL_COMMANDS, PARALLEL_REQUEST } from "../../planning/revise/parallel-commands";
import { RequestButton } from "../../running/requests/RequestButton";
import { usePendingRequest } from "../../running/requests/requests";
import { openPart } from "./open-file";
import { PartPicker } from "./PartPicker";

/** Shows the import report for the file that the plan came from. */
export function ImportNotice() {
  const editor = useEditor();
  const report = useImportReport(editor.key);
  // After a reload, only the stored report knows how to translate its sentences.
  if (report && "messages" in report) addMessages(report.messages);
  const pending = usePendingRequest(PARALLEL_REQUEST);
  if (!report) {
    // A request started from the palette still needs somewhere to show progress and a Cancel button.
    return pending ? (
      <Notice banner tone="info" control={<ParallelButton />}>
        {t("The model is looking for what can run in parallel. You can go on editing.")}
      </Notice>
    ) : null;
  }
  return (
    <Notice
      banner
      tone={report.repairs.length > 0 ? "warning" : "info"}
      onDismiss={() => dismissImportReport(editor.key)}
    >
      {"summary" in report ? (
        <ImportSummary report={report} />
      ) : (
        <ImportDetails repairs={report.repairs} leftOut={[]} />
      )}
    </Notice>
  );
}

function ParallelButton() {
  const { icon, label, run } = PARALLEL_COMMANDS.findParallel;
  return (
    <RequestButton
      requestKey={PARALLEL_REQUEST}
      icon={icon}
      label={label}
      busyLabel={t("Asking the model…")}
      command={run}
    />
  );
}

function ImportSummary({ report }: { report: ImportReport }) {
  const { summary, order, orderIsImplied, parts, repairs, leftOut } = report;
  const editor = useEditor();
  const pending = usePendingRequest(PARALLEL_REQUEST);
  const offersParallel = useView(({ state }) => orderIsImplied && !state.supervision && canParallelise(state.plan));
  const [open, setOpen] = useState(false);
  const id = useId();
  return (
    <>
      <div className="flex flex-wrap items-start gap-x-3 gap-y-2">
        <p className="min-w-0 flex-[1_1_20rem]">
          <span className="font-medium">{translate(summary)}</span> {order && translate(order)}
        </p>
        <div className="-my-1 flex max-w-full flex-wrap items-center gap-1.5">
          {(offersParallel || pending) && <ParallelButton />}
          {parts && <PartPicker parts={parts} open={(name) => openPart(editor.key, name)} />}
          {leftOut.length > 0 && (
            <Button
              small
              tone="quiet"
              icon={ChevronDown}
              className={`flex-row-reverse ${open ? "[&>svg]:rotate-180" : ""}`}
              aria-expanded={open}
              aria-controls={id}
              onClick={() => setOpen(!open)}
            >
              {t("What was left out")}
            </Button>
          )}
        </div>
      </div>
      <div id={id} className="not-empty:mt-1.5">
        <ImportDetails repairs={repairs} leftOut={open ? leftOut : []} />
      </div>
    </>
  );
}

function ImportDetails({ repairs, leftOut }: Pick<ImportReport, "repairs" | "leftOut">) {
  if (repairs.length + leftOut.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be in reach of the keyboard.
    <section aria-label={t("What differs from the file")} tabIndex={0} className="max-h-32 space-y-1.5 overflow-y-auto">
      <Sentences sentences={leftOut}>{tc("import", "Left out")}</Sentences>
      <Sentences sentences={repairs}>
        {t("The file needed {count, plural, one {# repair} other {# repairs}}.", { count: repairs.length })}
      </Sentences>
    </section>
  );
}

function Sentences({ sentences, children }: { sentences: readonly string[]; children: ReactNode }) {
  if (sentences.length === 0) return null;
  return (
    <div>
      <p className="font-medium">{children}</p>
      <ul>
        {[...new Set(sentences)].map((sentence) => (
          <li key={sentence}>{translate(sentence)}</li>
        ))}
      </ul>
    </div>
  );
}
