import { Server } from "lucide-react";
import { t, translate } from "../../../base/i18n";
import type { WorkersView } from "../../../protocol/api";
import type { WorkerInfo } from "../../../workers/job-queue";
import { workerCommand } from "../../settings/models/use-workers";

function abilitiesOf({ models, coding }: WorkerInfo): string {
  const modelNames = models
    ? [models.planner, models.executor, models.reviewer].map(({ name }) => translate(name))
    : [];
  const programs = coding ? [...coding.agents, ...(coding.runsCommands ? [t("shell commands")] : [])] : [];
  return [...new Set(modelNames), ...programs].join(" · ");
}

/** Where the work goes, when the server sends it to workers. */
export function WorkerList({ workers }: { workers: WorkersView }) {
  const { list, address } = workers;
  return (
    <section aria-label={t("Workers")} className="mb-4 flex flex-col gap-2">
      <h3 className="font-medium">{t("Workers")}</h3>
      <p className="text-xs text-muted wrap-anywhere">
        {t("Runs go to workers, through Temporal at {address}. Each uses its own models, prices, keys and agents.", {
          address,
        })}
      </p>
      {list.length > 0 && (
        <ul className="divide-y rounded-lg border text-xs">
          {list.map((worker) => (
            <li key={worker.name} className="flex flex-wrap items-center gap-x-2 px-2.5 py-1.5">
              <Server className="size-3.5 text-muted" />
              <bdi className="mr-auto font-medium wrap-anywhere">{worker.name}</bdi>
              <span className="text-muted wrap-anywhere">{abilitiesOf(worker)}</span>
            </li>
          ))}
        </ul>
      )}
      <p className="text-xs text-muted">
        {list.length === 0
          ? t("There is no worker yet. Start one on a machine that can reach Temporal:")
          : list.some(({ models }) => models)
            ? t("To add a worker, on a machine that can reach Temporal:")
            : t("No worker has a model. Start one on a machine that has:")}
      </p>
      <code className="rounded-lg bg-wash px-2.5 py-1.5 text-xs select-all wrap-anywhere">
        {workerCommand(workers)}
      </code>
    </section>
  );
}
