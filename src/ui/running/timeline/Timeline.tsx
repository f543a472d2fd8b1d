import { ChevronRight, Download, Lightbulb } from "lucide-react";
import { useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { t, tc } from "../../../base/i18n";
import { download } from "../../../browser/download";
import type { PlanState } from "../../../engine/journal/state";
import { traceOf } from "../../../engine/journal/trace";
import { diagnosticsOf } from "../../../insights/diagnostics";
import { type Editor, useEditor, useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Chart } from "./Chart";
import { durationText } from "./looks";

/** A collapsed bar, shown once there has been a run. The journal is not read until the bar is opened. */
export function Timeline() {
  const editor = useEditor();
  const [open, setOpen] = useState(false);
  const summary = useView(({ state }) => summaryOf(state));
  const diagnostics = useView(useShallow(({ state }) => diagnosticsOf(state)));
  if (summary === undefined) return null;

  return (
    <section aria-label={t("Timeline")} className="shrink-0 border-t bg-surface contain-content print:hidden">
      <div className="flex h-8 items-center pr-1.5">
        <button
          type="button"
          data-control="timeline"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="group flex h-full min-w-0 flex-1 items-center gap-2 rounded-md px-3 text-xs -outline-offset-2"
        >
          <ChevronRight className={`size-3.5 text-muted transition-transform ${open ? "rotate-90" : "-rotate-90"}`} />
          <span className="shrink-0 font-semibold">{t("Timeline")}</span>
          <span className="truncate text-muted group-hover:text-ink">{summary}</span>
          {diagnostics.length > 0 && (
            <span className="shrink-0 rounded bg-notice-wash px-1.5 py-px font-medium text-notice">
              {t("{count, plural, one {# tip} other {# tips}}", { count: diagnostics.length })}
            </span>
          )}
        </button>
        {open && (
          <Button small tone="quiet" icon={Download} onClick={() => editor.perform(downloadTrace)}>
            {t("Download the log")}
          </Button>
        )}
      </div>
      {open && <Chart />}
      {open && diagnostics.length > 0 && (
        <ul aria-label={t("Tips")} className="flex flex-col gap-1 border-t px-4 py-1.5 text-xs">
          {diagnostics.map((diagnostic) => (
            <li key={diagnostic} className="flex gap-1.5 wrap-anywhere">
              <Lightbulb className="mt-px size-3.5 text-notice" />
              {diagnostic}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function summaryOf({ run, decisions }: PlanState): string | undefined {
  if (!run) return undefined;
  const verdicts = decisions.filter(({ by, at }) => by === "review" && at >= run.startedAt).length;
  // An interrupted run's end is recorded when the plan is next opened, so its length is not known here.
  const lead =
    run.phase !== "ended"
      ? tc("run", "Under way")
      : run.ending.why === "interrupted"
        ? t("Last run was interrupted")
        : t("Last run took {duration}", {
            duration: durationText(Date.parse(run.endedAt) - Date.parse(run.startedAt)),
          });
  return verdicts > 0
    ? `${lead} · ${t("{count, plural, one {# review} other {# reviews}}", { count: verdicts })}`
    : lead;
}

async function downloadTrace({ live, plan }: Editor): Promise<void> {
  download(plan.name, "trace.jsonl", "application/jsonl", traceOf(await live.entries()));
}
