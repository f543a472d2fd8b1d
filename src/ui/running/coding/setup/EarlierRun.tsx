import { useQuery } from "@tanstack/react-query";
import { GitBranch } from "lucide-react";
import { quote } from "../../../../base/text";
import { listPlans } from "../../../../browser/library";
import { titleOf } from "../../../../plan/schema";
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
      Open its latest run
    </Button>
  );
}

export function EarlierRunNotice({ fileId }: { fileId: string }) {
  const run = useEarlierRun(fileId);
  if (!run) return null;
  return (
    <Notice tone="info" actions={[{ label: "Open that run", onClick: () => navigate(planLink(run.key)) }]}>
      This file {run.running ? "is being run" : "was run"} as {quote(titleOf(run))}: {run.done} of {run.total} done. A
      new run starts over.
    </Notice>
  );
}
