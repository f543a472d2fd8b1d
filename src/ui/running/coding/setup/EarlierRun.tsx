import { useQuery } from "@tanstack/react-query";
import { GitBranch } from "lucide-react";
import { t } from "../../../../base/i18n";
import { quote } from "../../../../base/text";
import { listPlans } from "../../../../browser/library";
import { shownTitleOf } from "../../../../plan/schema";
import { navigate, planLink } from "../../../editor/route";
import { Button } from "../../../kit/Button";
import { Notice } from "../../../kit/Notice";
import { repositoryQuery } from "./queries";

/** The latest run of a followed task file, which is on a copy. */
function useEarlierRun(fileId: string) {
  const { data: view } = useQuery(repositoryQuery(undefined, fileId));
  const { data: plans } = useQuery({ queryKey: ["runs"], queryFn: listPlans, gcTime: 0, refetchOnWindowFocus: true });
  return plans?.find(
    ({ taskFile }) => taskFile && taskFile.repository === view?.root && taskFile.path === view.task?.taskFile,
  );
}

export function EarlierRunButton({ fileId }: { fileId: string }) {
  const run = useEarlierRun(fileId);
  if (!run) return null;
  return (
    <Button small icon={GitBranch} onClick={() => navigate(planLink(run.key))}>
      {t("Open its latest run")}
    </Button>
  );
}

export function EarlierRunNotice({ fileId }: { fileId: string }) {
  const run = useEarlierRun(fileId);
  if (!run) return null;
  const values = { title: quote(shownTitleOf(run)), done: run.done, total: run.total };
  return (
    <Notice tone="info" actions={[{ label: t("Open that run"), onClick: () => navigate(planLink(run.key)) }]}>
      {run.running
        ? t("This file is being run as {title}: {done} of {total} done. A new run starts over.", values)
        : t("This file was run as {title}: {done} of {total} done. A new run starts over.", values)}
    </Notice>
  );
}
