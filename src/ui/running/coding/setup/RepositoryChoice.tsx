import { useQuery } from "@tanstack/react-query";
import { FolderGit2 } from "lucide-react";
import { useEffect, useState } from "react";
import { t } from "../../../../base/i18n";
import { describeError } from "../../../../base/text";
import type { RepositoryView } from "../../../../protocol/coding-setup";
import { Checkbox } from "../../../kit/Checkbox";
import { Notice } from "../../../kit/Notice";
import { rich } from "../../../kit/rich";
import { useWorkers } from "../../../settings/models/use-workers";
import { chosenRepository, useChosenRepository } from "../../requests/chosen-repository";
import { AgentHelp, AgentSelect } from "./AgentField";
import { agentsQuery, likelyAgent, repositoryQuery } from "./queries";

/** Offers, beside the goal, to work on the repository that the command was started in. */
export function RepositoryChoice() {
  const { data: offered, error, isPending } = useQuery(repositoryQuery());
  const root = error ? undefined : offered?.root;
  // A second command may have changed the offer, and a choice must not outlive its control.
  useEffect(() => {
    if (!isPending && chosenRepository()?.repository !== root) useChosenRepository.setState({ chosen: undefined });
  }, [isPending, root]);
  return offered && root ? <Offer key={root} view={offered} /> : null;
}

function Offer({ view: { root, branch, suggested } }: { view: RepositoryView }) {
  const earlier = chosenRepository()?.repository === root ? chosenRepository() : undefined;
  const [isOn, setOn] = useState(earlier !== undefined);
  const [picked, setPicked] = useState(earlier?.agent);
  const { data: agents, error } = useQuery(agentsQuery);
  const workers = useWorkers();
  const name = picked ?? likelyAgent(agents);
  const agent = agents?.find((one) => one.name === name && one.state === "ready")?.name;
  const { check, setup } = suggested;
  useEffect(() => {
    useChosenRepository.setState({ chosen: isOn ? { repository: root, agent, check, setup } : undefined });
  }, [isOn, root, agent, check, setup]);

  // Until the agents are known, choosing this would leave Generate plan with none to ask.
  if (!agents && !error) return null;
  return (
    <div className="flex flex-col gap-2 px-1">
      <div className="flex min-h-7 flex-wrap items-center gap-x-3 gap-y-1.5">
        <Checkbox checked={isOn} onChange={setOn} className="flex min-h-6 min-w-0 cursor-pointer items-center gap-2">
          <span className="truncate" title={root}>
            {rich("Work on {repository} with a coding agent", {
              repository: <bdi className="font-medium">{root.split(/[\\/]/).at(-1)}</bdi>,
            })}
          </span>
        </Checkbox>
        {branch && (
          <span className="flex min-w-0 items-center gap-1 text-xs text-muted">
            <FolderGit2 className="size-3.5" />
            <bdi className="truncate">{branch}</bdi>
          </span>
        )}
        {isOn && (
          <AgentSelect
            aria-label={t("Agent")}
            className="field min-h-7 w-auto max-w-full py-0 text-xs sm:ml-auto"
            agents={agents}
            value={name ?? ""}
            onChange={setPicked}
          />
        )}
      </div>
      {isOn && (
        <>
          <p className="text-xs text-muted">
            {workers
              ? t(
                  "An agent on this computer reads the code and writes the plan. Once you approve it, workers do the subtasks, and the result is a new branch.",
                )
              : t(
                  "The agent reads the code and writes the plan. Nothing is changed until you approve it, and the result is a new branch.",
                )}
          </p>
          {error && <Notice tone="error">{describeError(error)}</Notice>}
          {name && !agent && <AgentHelp key={name} name={name} />}
        </>
      )}
    </div>
  );
}
