import { useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ComponentProps } from "react";
import { formatPercent } from "../../../../base/format";
import { joinTranslated, t, translate } from "../../../../base/i18n";
import { codingSetup } from "../../../../browser/coding-setup";
import { revealHiddenCharacters } from "../../../../engine/journal/tool-calls/describe-call";
import type { AgentView } from "../../../../protocol/coding-setup";
import { Notice } from "../../../kit/Notice";
import { queryClient } from "../../../kit/query-client";
import { hasWorkers } from "../../../settings/models/use-workers";
import { agentsQuery } from "./queries";

function optionText({ title, state }: AgentView): string {
  if (state === "installable") return t("{title} (not installed)", { title });
  return state === "unavailable" ? t("{title} (not available)", { title }) : title;
}

interface AgentSelectProps extends Omit<ComponentProps<"select">, "value" | "onChange"> {
  agents: readonly AgentView[] | undefined;
  value: string;
  /** The label of the empty value. Without one, that cannot be chosen. */
  none?: string;
  onChange(name: string): void;
}

export function AgentSelect({ agents, value, none, onChange, ...select }: AgentSelectProps) {
  return (
    <select className="field" {...select} value={value} onChange={({ target }) => onChange(target.value)}>
      {(none || !value) && (
        <option value="" disabled={!none}>
          {none ?? t("Choose an agent")}
        </option>
      )}
      {value && !agents?.some(({ name }) => name === value) && (
        <option value={value}>
          {agents && !hasWorkers()
            ? t("{name} (unknown)", { name: revealHiddenCharacters(value) })
            : revealHiddenCharacters(value)}
        </option>
      )}
      {agents?.map((agent) => (
        <option key={agent.name} value={agent.name}>
          {optionText(agent)}
        </option>
      ))}
    </select>
  );
}

/** What stands between an agent and its first subtask: installing it, or logging in. */
export function AgentHelp({ name }: { name: string }) {
  const { data: agents, refetch } = useQuery(agentsQuery);
  const install = useMutation({
    mutationFn: codingSetup.install,
    onSuccess: (fresh) => queryClient.setQueryData(agentsQuery.queryKey, fresh),
  });
  if (!agents) return null;
  const agent = agents.find((one) => one.name === name);
  const lookAgain = { label: t("Look again"), onClick: () => refetch() };
  if (!agent) {
    return (
      <Notice tone="error" actions={[lookAgain]}>
        {t("No agent is called “{name}”. Choose another, or add it to agents.json in PLANVAS_HOME.", {
          name: revealHiddenCharacters(name),
        })}
      </Notice>
    );
  }
  const { title, state, login, installing, problem } = agent;
  if (state === "ready") {
    return login ? (
      <p className="text-xs text-muted">
        <WithCode text={t("{title} uses its own login. If it has none yet: {login}", { title, login })} />
      </p>
    ) : null;
  }
  if (!agent.install || state === "unavailable") {
    return (
      <Notice tone="warning" actions={[lookAgain]}>
        <WithCode text={problem ? translate(problem) : t("{title} is not available.", { title })} />
      </Notice>
    );
  }
  const failure = install.error?.message ?? agent.installProblem;
  const isBusy = installing !== undefined;
  // The button stays while it installs, so that it keeps the focus.
  const button = { label: t("Install"), icon: Download, "aria-disabled": isBusy, onClick: () => install.mutate(name) };
  return (
    <Notice tone={failure ? "error" : "info"} actions={[button]}>
      {isBusy
        ? t("Installing {title}: {progress}", { title, progress: formatPercent(installing) })
        : failure
          ? translate(failure)
          : joinTranslated([
              agent.found ? t("{title} needs an adapter.", { title }) : t("{title} is not installed.", { title }),
              t("Planvas can fetch {name} with npm, into its own folder: about {size, number} MB.", {
                name: agent.install.package,
                size: Math.round(agent.install.bytes / 1e6),
              }),
            ])}
    </Notice>
  );
}

/** Shows what is between backticks as code. */
function WithCode({ text }: { text: string }) {
  return [...text.split("`").entries()].map(([index, part]) => (index % 2 ? <code key={index}>{part}</code> : part));
}
