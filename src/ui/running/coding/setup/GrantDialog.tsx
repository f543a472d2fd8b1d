import { useMutation } from "@tanstack/react-query";
import { ShieldAlert } from "lucide-react";
import { type ReactNode, useId } from "react";
import { joinTranslated, t } from "../../../../base/i18n";
import { atMost } from "../../../../base/messages";
import { describeError } from "../../../../base/text";
import { isServedLocally } from "../../../../browser/local-server";
import type { CodingGrant } from "../../../../engine/journal/coding/events";
import { isRunning } from "../../../../engine/journal/state";
import { allowCoding } from "../../../../engine/scheduler/coding-actions";
import { agentsNeeded } from "../../../../engine/status/coding-setup";
import { statusOf } from "../../../../engine/status/subtask-status";
import { changeOf } from "../../../../plan/code-change";
import { checkMayFail, isCodingPlan, programsOf, runsAgent } from "../../../../plan/coding";
import { graphOf } from "../../../../plan/graph";
import type { Plan, Subtask } from "../../../../plan/schema";
import { useEditor, useView } from "../../../editor/editor";
import { Button } from "../../../kit/Button";
import { Checkbox } from "../../../kit/Checkbox";
import { Modal } from "../../../kit/Modal";
import { Notice } from "../../../kit/Notice";
import { rich } from "../../../kit/rich";
import { LabelledField } from "../../../settings/models/LabelledField";
import type { GrantRequest } from "../../run/grant-request";
import { useGuardedPress } from "../../tool-calls/use-guarded-press";
import { Verbatim } from "../../tool-calls/Verbatim";
import { AgentHelp, AgentSelect } from "./AgentField";
import { CommandField, OtherCommands } from "./CommandFields";
import { EarlierRunNotice } from "./EarlierRun";
import { runCopy, storeGrant } from "./grant-edit";
import { RepositoryField } from "./RepositoryField";
import { type GrantForm, useGrantForm } from "./use-grant-form";
import { WorkerAgentHelp } from "./WorkerAgentHelp";

const BUTTONS: Record<GrantRequest["verb"], string> = {
  run: t("Allow and run"),
  approve: t("Allow and approve"),
  allow: t("Allow"),
  ask: t("Allow and ask"),
};

const code = (text: ReactNode) => <code>{text}</code>;

interface Props {
  request: GrantRequest;
  onClose(): void;
}

/** The approval of work in a repository. It shows every program that the grant will name. */
export function GrantDialog({ request, onClose }: Props) {
  if (!isServedLocally()) {
    return (
      <Modal
        title={t("This plan needs the planvas command")}
        description={t("A web page cannot start a coding agent or a shell command.")}
        onClose={onClose}
      >
        <p>
          {rich(
            "Export it as Plan JSON, and run <code>planvas plan.json</code> in your repository. For a task file, run <code>planvas tasks.md</code>. Here you can still edit and rehearse it.",
            { code },
          )}
        </p>
      </Modal>
    );
  }
  return (
    <Modal
      ignoresOutsideClicks
      title={t("Work in a repository")}
      description={
        request.verb === "ask"
          ? t("The plan's agent replies from the code. No subtask starts until you run the plan.")
          : t("Each subtask is done in its own copy of the code, a git worktree.")
      }
      onClose={onClose}
    >
      <GrantFields request={request} onClose={onClose} />
    </Modal>
  );
}

function GrantFields({ request, onClose }: Props) {
  const state = useView((view) => view.state);
  const form = useGrantForm(request.assigns === true);
  const { agents, values, suggested, enter, choices, shown, programs } = form;
  const otherAgents = programs.agents.filter((name) => name !== values.agent);
  const otherCommands = programs.commands.filter((text) => text !== choices.check && text !== choices.setup);
  const hasAgents = shown.subtasks.some(runsAgent);
  const source = (name: "check" | "setup") =>
    values[name] === suggested?.[name] && t("Suggested from the repository's files.");
  const redone = staleCommits(shown) - staleCommits(state.plan);
  return (
    <div className="flex flex-col gap-4">
      {state.followed && <EarlierRunNotice fileId={state.followed.file.id} />}
      <RepositoryField form={form} locked={isRunning(state) && state.grant !== undefined} />
      <div className="flex flex-col gap-2">
        <LabelledField
          label={t("Agent")}
          hint={!hasAgents && t("This plan needs one only to resolve merge conflicts.")}
        >
          {(ids) => (
            <AgentSelect
              {...ids}
              agents={agents.data}
              value={values.agent}
              none={hasAgents ? undefined : t("None")}
              onChange={(agent) => enter({ agent })}
            />
          )}
        </LabelledField>
        {agents.error && (
          <Notice tone="error" actions={[{ label: t("Try again"), onClick: () => agents.refetch() }]}>
            {describeError(agents.error)}
          </Notice>
        )}
        {form.workers
          ? (hasAgents || values.agent) && <WorkerAgentHelp form={form} name={values.agent} />
          : values.agent && <AgentHelp key={values.agent} name={values.agent} />}
        {otherAgents.map((name) => (
          <div key={name} className="flex flex-col gap-2">
            <p className="text-xs wrap-anywhere">
              {rich("Some subtasks name another agent: {name}", {
                name: (
                  <span className="font-medium">
                    <Verbatim text={name} />
                  </span>
                ),
              })}
            </p>
            {form.workers ? <WorkerAgentHelp form={form} name={name} /> : <AgentHelp name={name} />}
          </div>
        ))}
      </div>
      <div className="grid gap-4 sm:grid-cols-2">
        <CommandField
          label={t("Check")}
          hint={
            choices.check
              ? joinTranslated([t("Your tests. A subtask is done only when they pass."), source("check")])
              : t("A command that runs your tests. With none, nothing is tested.")
          }
          value={values.check}
          onChange={({ target }) => enter({ check: target.value })}
        />
        <CommandField
          label={t("Setup")}
          hint={joinTranslated([t("Runs first in each copy, such as to install packages."), source("setup")])}
          value={values.setup}
          onChange={({ target }) => enter({ setup: target.value })}
        />
      </div>
      <OtherCommands plan={shown} commands={otherCommands} allowed={state.grant?.commands} />
      {(hasAgents || values.agent) && <UnaskedKinds form={form} earlier={state.grant?.kinds ?? []} />}
      {state.followed && <TaskFileFacts form={form} name={state.followed.file.name} />}
      <PlanFacts before={state.plan} shown={shown} />
      {request.assigns && state.taskList && !state.followed && (
        <p className="text-xs text-muted">
          {rich(
            "This is an imported copy. To give the agents the spec beside the file, and to tick its tasks on the branch, open it with <code>planvas FILE</code>.",
            { code },
          )}
        </p>
      )}
      {redone > 0 && (
        <Notice tone="warning">
          {t(
            "With these changes, {count, plural, one {# finished subtask} other {# finished subtasks}} will be done again.",
            { count: redone },
          )}
        </Notice>
      )}
      <p className="flex gap-2 rounded-lg bg-wash px-2.5 py-2">
        <ShieldAlert className="mt-0.5 shrink-0 text-notice" />
        <span>
          <span className="font-medium">{t("A worktree is not a sandbox.")}</span>{" "}
          {form.workers
            ? t(
                "Agents and commands run on workers, with each worker's files, logins and network. The check runs code that an agent wrote, and an agent starts the hooks and MCP servers that the repository sets up for it. If this computer has the agent too, it runs here to revise the plan.",
              )
            : t(
                "Agents and commands run as you, with your files, logins and network. The check runs code that an agent wrote, and an agent starts the hooks and MCP servers that the repository sets up for it.",
              )}
        </span>
      </p>
      <Footer form={form} request={request} onClose={onClose} others={[otherAgents, otherCommands]} />
    </div>
  );
}

function staleCommits(plan: Plan): number {
  return plan.subtasks.filter((one) => one.state === "DONE" && changeOf(one) && statusOf(plan, one).open).length;
}

/** Commands, and any other kind of tool that the user has allowed since. */
function UnaskedKinds({ form: { values, enter }, earlier }: { form: GrantForm; earlier: readonly string[] }) {
  const others = (kind: string) => values.kinds.filter((one) => one !== kind);
  return (
    <div className="flex flex-col gap-1">
      {[...new Set(["execute", ...earlier, ...values.kinds])].map((kind) => (
        <Checkbox
          key={kind}
          className="flex min-h-6 items-center gap-2"
          checked={values.kinds.includes(kind)}
          onChange={(on) => enter({ kinds: on ? [...others(kind), kind] : others(kind) })}
        >
          {kind === "execute"
            ? t("Let agents run any command without asking")
            : t("Let agents use “{kind}” tools without asking", { kind })}
        </Checkbox>
      ))}
      <p className="pl-6 text-xs text-muted">{t("They never need to ask to read or edit their own copy.")}</p>
    </div>
  );
}

/** Where the check does not decide, and where the order is no longer the plan's own. */
function PlanFacts({ before, shown }: { before: Plan; shown: Plan }) {
  const open = shown.subtasks.filter((one) => runsAgent(one) && statusOf(shown, one).open);
  const excused = open.filter((one) => !programsOf(shown, one).check || checkMayFail(one));
  const later = open.filter(({ id, dependsOn }) => dependsOn.length > (graphOf(before).get(id)?.dependsOn.length ?? 0));
  const ids = (subtasks: Subtask[]) =>
    atMost(
      subtasks.map(({ id }) => id),
      6,
    );
  const facts = [
    programsOf(shown).check &&
      excused.length > 0 &&
      t("{ids} can be done without passing the check, as when tests come before their code. The branch must pass it.", {
        ids: ids(excused),
      }),
    later.length > 0 &&
      t("{ids} will also wait for earlier tasks: a checkpoint's, or those that name the same file.", {
        ids: ids(later),
      }),
  ].filter(Boolean);
  if (facts.length === 0) return null;
  return (
    <p className="text-xs text-muted wrap-anywhere">
      <Verbatim text={joinTranslated(facts)} />
    </p>
  );
}

function TaskFileFacts({ form: { view }, name }: { form: GrantForm; name: string }) {
  const { documents = [], leftOut = [], taskFile } = view?.task ?? {};
  const names = documents.map((document) => document.name);
  const facts = [
    taskFile
      ? t("The run is saved as a new plan, and {name} is ticked on the new branch.", { name })
      : t("The run is saved as a new plan, and {name} is not changed.", { name }),
    names.length > 0 && t("Each subtask gets {names}.", { names: atMost(names, 6) }),
    leftOut.length > 0 && t("Too large or unreadable, and left out: {names}.", { names: atMost(leftOut, 6) }),
  ];
  return (
    <p className="text-xs text-muted wrap-anywhere">
      <Verbatim text={joinTranslated(facts)} />
    </p>
  );
}

function obstacleOf({ view, agents, workers, shown }: GrantForm): string | undefined {
  if (!isCodingPlan(shown)) return t("No subtask is left for an agent.");
  if (!view) return t("Choose a repository.");
  const needed = [...agentsNeeded(shown)];
  if (needed.includes(undefined)) return t("Choose an agent.");
  const isReady = (name?: string) => agents.data?.some((one) => one.name === name && one.state === "ready");
  // A card waits until a worker that has its agent is started.
  return workers || needed.every(isReady) ? undefined : t("An agent is not ready yet.");
}

function Footer({ form, request, others, onClose }: Props & { form: GrantForm; others: string[][] }) {
  const editor = useEditor();
  const { choices, shown, grant, view, repository, agents } = form;
  const { grant: earlier, followed, plan } = useView(({ state }) => state);
  const obstacle = obstacleOf(form);
  const obstacleId = useId();
  // Another tab or a proposal may add a command just as the user presses the button.
  const guarded = useGuardedPress(JSON.stringify([view?.root, view?.suggested, others, plan.settings]));
  const allow = useMutation({
    mutationFn: (given: CodingGrant) => (followed ? runCopy(shown, given) : storeGrant(editor, choices, shown, given)),
    onSuccess() {
      onClose();
      if (request.resume) editor.perform(request.resume);
    },
  });
  // The repository stays, so that the changes that were made in it can still be read.
  const withdraw = useMutation({
    mutationFn: (from: CodingGrant) => allowCoding(editor.live, { ...from, agents: [], commands: [], kinds: [] }),
    onSuccess: onClose,
  });
  const error = allow.error ?? withdraw.error;
  const press = guarded(() => grant && !obstacle && !allow.isPending && allow.mutate(grant));
  return (
    <>
      {error && <Notice tone="error">{describeError(error)}</Notice>}
      <div className="flex flex-wrap items-center justify-end gap-2">
        {request.verb === "allow" && earlier && earlier.agents.length + earlier.commands.length > 0 && (
          <Button tone="quiet" className="-ml-3" onClick={() => withdraw.mutate(earlier)}>
            {t("Withdraw")}
          </Button>
        )}
        <p id={obstacleId} className="flex-1 text-xs text-muted">
          {!repository.isPending && !agents.isPending && obstacle}
        </p>
        <Button onClick={onClose}>{t("Cancel")}</Button>
        <Button tone="primary" {...press} disabled={obstacle !== undefined} aria-describedby={obstacleId}>
          {BUTTONS[request.verb]}
        </Button>
      </div>
    </>
  );
}
