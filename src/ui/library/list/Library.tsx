import { useQuery } from "@tanstack/react-query";
import { ArchiveRestore, ArrowLeft, ChevronDown, HardDriveDownload, Trash2 } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useMemo, useState } from "react";
import { joinTranslated, t } from "../../../base/i18n";
import { pickFiles } from "../../../browser/pick-files";
import type { PlanSummary } from "../../../library/plan-summary";
import { Button } from "../../kit/Button";
import { rich } from "../../kit/rich";
import { showError } from "../../kit/toast";
import { MemorySwitch } from "../../planning/background/MemorySwitch";
import { BinRow } from "./BinRow";
import { askToErase, focusList, PLAN_LIST, restore, useEraseRequest } from "./bin-actions";
import { downloadBackup } from "./downloads";
import { Filters, NO_FILTER, passesFilter } from "./Filters";
import { PlanRow } from "./PlanRow";
import { isActive } from "./plan-status";
import { libraryQuery, useStorageErrors } from "./queries";
import { useExcerpts, useSearch } from "./use-search";

const ConfirmErase = lazy(async () => ({ default: (await import("./ConfirmErase")).ConfirmErase }));

/** Each row uses about 100 kB of memory, and a library in daily use grows to hundreds of plans. */
const INITIAL_ROWS = 12;

interface LibraryProps {
  /** Opens a plan file or restores a backup. */
  importFile(file: File): Promise<void>;
}

export function Library({ importFile }: LibraryProps) {
  const { data: all } = useQuery(libraryQuery);
  return all ? <PlanList all={all} importFile={importFile} /> : null;
}

function PlanList({ all, importFile }: LibraryProps & { all: PlanSummary[] }) {
  const [inBin, setInBin] = useState(false);
  const [filter, setFilter] = useState(NO_FILTER);
  const [showAll, setShowAll] = useState(false);
  const eraseRequest = useEraseRequest(({ request }) => request);
  useEffect(() => () => askToErase(undefined), []);
  const unreadable = Boolean(useStorageErrors().plans);
  const { stored, binned } = useMemo(() => splitOffBin(all), [all]);
  const plans = useMemo(() => (inBin ? binned : stored.filter(({ template }) => !template)), [inBin, binned, stored]);
  const filtering = plans.length > 0 && (filter.query.trim() !== "" || filter.only !== undefined);
  const { found, searching, titlesOnly } = useSearch(plans, filter.query);
  // The active plans are at the top of the page, and here only as the result of a search.
  const shown = found.filter((plan) => (filtering ? passesFilter(filter, plan) : !isActive(plan)));
  const listed = showAll ? shown : shown.slice(0, INITIAL_ROWS);
  const excerpts = useExcerpts(listed, filter.query, searching);

  return (
    <>
      {stored.some(({ agent }) => !agent) && <MemorySwitch />}
      <div className="flex flex-wrap justify-end gap-2 empty:hidden">
        {plans.length > 0 && (
          <Filters filter={filter} anyAgents={plans.some(({ agent }) => agent)} onChange={setFilter} />
        )}
        {(inBin || binned.length > 0) && (
          <Button
            icon={inBin ? ArrowLeft : Trash2}
            onClick={() => {
              setInBin(!inBin);
              setFilter(NO_FILTER);
              focusList();
            }}
          >
            {inBin ? t("Leave the bin") : t("Bin ({count, number})", { count: binned.length })}
          </Button>
        )}
      </div>
      <p role="status" className="sr-only">
        {filtering &&
          !searching &&
          t("{found, number} of {count, plural, one {# plan} other {# plans}} found", {
            found: shown.length,
            count: plans.length,
          })}
      </p>
      <section
        id={PLAN_LIST}
        tabIndex={-1}
        aria-label={inBin ? t("Bin") : t("Plan list")}
        className="rounded-xl outline-none"
      >
        {inBin && (
          <p className="px-1 pb-2 text-xs text-muted">
            {rich("<b>This is the bin.</b> Plans stay here until you delete them for good.", {
              b: (text) => <strong className="font-medium text-ink">{text}</strong>,
            })}
          </p>
        )}
        {titlesOnly && (
          <p className="px-1 pb-2 text-xs text-muted">{t("Only titles and goals can be searched just now.")}</p>
        )}
        {shown.length > 0 ? (
          <ul className="divide-y rounded-xl border bg-surface shadow-card">
            {listed.map((plan) =>
              inBin ? (
                <BinRow
                  key={plan.key}
                  plan={plan}
                  matchedText={excerpts?.get(plan.key)}
                  onRestore={() => restore(plan)}
                  onErase={() => askToErase({ plans: [plan] })}
                />
              ) : (
                <PlanRow key={plan.key} plan={plan} matchedText={excerpts?.get(plan.key)} />
              ),
            )}
          </ul>
        ) : filtering ? (
          <Empty>
            {searching ? t("Searching…") : inBin ? t("No plan in the bin matches.") : t("No plan matches.")}
            <Button
              small
              onClick={() => {
                setFilter(NO_FILTER);
                focusList();
              }}
            >
              {t("Show all")}
            </Button>
          </Empty>
        ) : (
          <Empty>
            {inBin
              ? t("The bin is empty.")
              : joinTranslated([
                  describeEmptyList(unreadable, plans.length > 0),
                  t("Drop a plan file anywhere to open it."),
                ])}
          </Empty>
        )}
      </section>

      <div className="flex flex-wrap justify-end gap-1">
        {listed.length < shown.length && (
          <Button
            tone="quiet"
            small
            icon={ChevronDown}
            className="mr-auto"
            onClick={() => {
              setShowAll(true);
              focusList();
            }}
          >
            {t("Show {count, number} more", { count: shown.length - listed.length })}
          </Button>
        )}
        {inBin
          ? binned.length > 0 && (
              <Button tone="quiet" small icon={Trash2} onClick={() => askToErase({ plans: binned })}>
                {t("Empty the bin")}
              </Button>
            )
          : !unreadable && <BackupButtons importFile={importFile} anyPlans={stored.length + binned.length > 0} />}
      </div>
      <Suspense>
        {eraseRequest && (
          <ConfirmErase
            {...eraseRequest}
            onClose={(erased) => {
              askToErase(undefined);
              // Wait until the dialog has tried to restore focus to the button that is being removed.
              if (erased) setTimeout(() => setTimeout(focusList));
            }}
          />
        )}
      </Suspense>
    </>
  );
}

/** In the bin, the latest deleted is first. */
function splitOffBin(all: readonly PlanSummary[]) {
  const binned = all.filter(({ deletedAt }) => deletedAt).sort((a, b) => (b.deletedAt ?? 0) - (a.deletedAt ?? 0));
  return { stored: all.filter(({ deletedAt }) => !deletedAt), binned };
}

function describeEmptyList(unreadable: boolean, allAreActive: boolean): string {
  if (unreadable) return t("No saved plans can be read here.");
  return allAreActive ? t("Your other plans appear here.") : t("Plans save themselves and appear here.");
}

function Empty({ children }: { children: ReactNode }) {
  return (
    <p className="flex flex-col items-center gap-3 rounded-xl border border-dashed border-line-strong px-6 py-9 text-center text-muted">
      {children}
    </p>
  );
}

function BackupButtons({ anyPlans, importFile }: LibraryProps & { anyPlans: boolean }) {
  const restore = async (files: File[]) => {
    for (const file of files) await importFile(file);
  };
  return (
    <>
      {anyPlans && (
        <Button tone="quiet" small icon={HardDriveDownload} onClick={() => downloadBackup().catch(showError)}>
          {t("Back up all")}
        </Button>
      )}
      <Button tone="quiet" small icon={ArchiveRestore} onClick={() => pickFiles(".json", restore)}>
        {t("Restore a backup")}
      </Button>
    </>
  );
}
