import { ArrowRight, FileText, GitBranch, type LucideIcon, Table2 } from "lucide-react";
import { useId } from "react";
import { t } from "../../../base/i18n";
import { Disclosure } from "../../kit/Disclosure";
import { type Example, MAIN_EXAMPLES } from "./example-plans/catalogue";
import { openExample } from "./examples";
import { MoreExamples } from "./MoreExamples";

/** The three things that Planvas is for, each with an example to open. */
export function ExampleGallery() {
  return (
    <section aria-labelledby="examples" className="flex flex-col gap-2">
      <div className="flex items-baseline justify-between gap-3 px-1">
        <h2 id="examples" className="caption">
          {t("Example plans")}
        </h2>
        <p className="text-xs text-muted">{t("Open one with no setup")}</p>
      </div>
      <div className="grid gap-2 sm:grid-cols-3">
        <Purpose icon={FileText} title={t("Write a report")} example={MAIN_EXAMPLES.report}>
          {t("Sections are written side by side, then joined into one long document.")}
        </Purpose>
        <Purpose icon={Table2} title={t("Fill in a table")} example={MAIN_EXAMPLES.table}>
          {t("Ask the same of every row in a sheet, and get the answers as new columns.")}
        </Purpose>
        <Purpose icon={GitBranch} title={t("Change a repository")} example={MAIN_EXAMPLES.repository}>
          {t("Coding agents do the steps, your tests check them, and you get a branch.")}
        </Purpose>
      </div>
      <div className="px-1">
        <Disclosure title={t("More examples")}>
          <MoreExamples />
        </Disclosure>
      </div>
    </section>
  );
}

interface PurposeProps {
  icon: LucideIcon;
  title: string;
  example: Example;
  children: string;
}

function Purpose({ icon: Icon, title, example, children }: PurposeProps) {
  const noteId = useId();
  return (
    <div className="relative flex flex-col rounded-xl border bg-surface p-3.5 shadow-card transition-colors hover:border-accent">
      <h3 className="flex items-center gap-2 font-semibold">
        <Icon className="text-accent-ink" />
        {title}
      </h3>
      <p className="mt-1.5 mb-3 flex-1 text-muted">{children}</p>
      <button
        type="button"
        aria-describedby={noteId}
        onClick={() => void openExample(example)}
        className="flex items-center gap-1 self-start rounded text-left font-medium text-accent-ink after:absolute after:inset-0"
      >
        {example.title}
        <ArrowRight className="size-3.5" />
      </button>
      <p id={noteId} className="text-xs text-muted">
        {example.note}
      </p>
    </div>
  );
}
