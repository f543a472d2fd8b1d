import { t } from "../../../../base/i18n";
import { atMost } from "../../../../base/messages";
import { revealHiddenCharacters } from "../../../../engine/journal/tool-calls/describe-call";
import { Notice } from "../../../kit/Notice";
import { rich } from "../../../kit/rich";
import { workerCommand } from "../../../settings/models/use-workers";
import type { GrantForm } from "./use-grant-form";

/** Which workers have an agent, or how to start one that does. With no `name`, it speaks only if they have none. */
export function WorkerAgentHelp({ form, name }: { form: GrantForm; name: string }) {
  const { workers, agents, view, programs } = form;
  if (!workers || !view || !agents.data || (!name && agents.data.length > 0)) return null;
  const agent = agents.data.find((one) => one.name === name);
  const needsShell = programs.commands.length > 0;
  if (agent?.workers && (agent.runsCommands || !needsShell)) {
    return (
      <p className="text-xs text-muted wrap-anywhere">
        {t("On {count, plural, one {the worker} other {the workers}} {names}", {
          count: agent.workers.length,
          names: atMost(agent.workers, 6),
        })}
      </p>
    );
  }
  const command = (
    <code className="mt-1 block text-xs select-all">{workerCommand(workers, { inClone: true, needsShell })}</code>
  );
  const values = { agent: agent?.title ?? revealHiddenCharacters(name), command };
  return (
    <Notice tone="warning">
      {agent
        ? rich("No worker that has {agent} may run the check or the setup. Start one in a clone: {command}", values)
        : name
          ? rich("No worker has {agent} for this repository. Start one in a clone: {command}", values)
          : rich("No worker has an agent for this repository. Start one in a clone: {command}", { command })}
    </Notice>
  );
}
