import { useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ComponentProps } from "react";
import { codingSetup } from "../../../../browser/coding-setup";
import { revealHiddenCharacters } from "../../../../engine/journal/tool-calls/describe-call";
import type { AgentView } from "../../../../protocol/coding-setup";
import { Notice } from "../../../kit/Notice";
import { queryClient } from "../../../kit/query-client";
import { agentsQuery } from "./queries";

const STATES: Record<AgentView["state"], string> = {
  ready: "",
  installable: " (not installed)",
  unavailable: " (not available)",
};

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
          {none ?? "Choose an agent"}
        </option>
      )}
      {value && !agents?.some(({ name }) => name === value) && (
        <option value={value}>{revealHiddenCharacters(value) + (agents ? " (unknown)" : "")}</option>
      )}
      {agents?.map(({ name, title, state }) => (
        <option key={name} value={name}>
          {title + STATES[state]}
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
  const lookAgain = { label: "Look again", onClick: () => refetch() };
  if (!agent) {
    return (
      <Notice tone="error" actions={[lookAgain]}>
        No agent is called “{revealHiddenCharacters(name)}”. Choose another, or add it to agents.json in PLANVAS_HOME.
      </Notice>
    );
  }
  const { title, state, login, installing, problem } = agent;
  if (state === "ready") {
    return login ? (
      <p className="text-xs text-muted">
        {title} uses its own login. If it has none yet: <WithCode text={login} />
      </p>
    ) : null;
  }
  if (!agent.install || state === "unavailable") {
    return (
      <Notice tone="warning" actions={[lookAgain]}>
        <WithCode text={problem ?? `${title} is not available.`} />
      </Notice>
    );
  }
  const failure = install.error?.message ?? agent.installProblem;
  const isBusy = installing !== undefined;
  // The button stays while it installs, so that it keeps the focus.
  const button = { label: "Install", icon: Download, "aria-disabled": isBusy, onClick: () => install.mutate(name) };
  return (
    <Notice tone={failure ? "error" : "info"} actions={[button]}>
      {isBusy
        ? `Installing ${title}: ${Math.round(installing * 100)}%`
        : (failure ??
          `${agent.found ? `${title} needs an adapter` : `${title} is not installed`}. Planvas can fetch ${agent.install.package} with npm, into its own folder: about ${Math.round(agent.install.bytes / 1e6)} MB.`)}
    </Notice>
  );
}

/** Shows what is between backticks as code. */
function WithCode({ text }: { text: string }) {
  return [...text.split("`").entries()].map(([index, part]) => (index % 2 ? <code key={index}>{part}</code> : part));
}
