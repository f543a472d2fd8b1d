import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { CodingGrant } from "../../../../engine/journal/coding/events";
import { agentsNeeded } from "../../../../engine/status/coding-setup";
import { programsInPlan } from "../../../../engine/status/coding-status";
import { baseCommitOf } from "../../../../plan/code-change";
import { codingSettingsOf } from "../../../../plan/coding";
import { useView } from "../../../editor/editor";
import { useWorkers } from "../../../settings/models/use-workers";
import { useChosenRepository } from "../../requests/chosen-repository";
import { type Choices, planWith } from "./grant-edit";
import { likelyAgent, repositoryQuery, useRunAgents } from "./queries";

/** What the user has changed in the dialog. */
interface Entered {
  folder?: string;
  agent?: string;
  check?: string;
  setup?: string;
  kinds?: string[];
}

/** The dialog's values, and the plan and the grant that they make. What is shown and what is stored both come from here. */
export function useGrantForm(assigns: boolean) {
  const { plan, grant: earlier, followed } = useView(({ state }) => state);
  const chosen = useChosenRepository((store) => (followed ? undefined : store.chosen));
  const [entered, setEntered] = useState<Entered>({});
  const folder = entered.folder ?? earlier?.repository ?? chosen?.repository;
  const repository = useQuery(repositoryQuery(folder, followed?.file.id));
  const view = (!repository.error && repository.data) || undefined;
  const agents = useRunAgents(view?.root);
  const workers = useWorkers();

  const settings = codingSettingsOf(plan);
  // Later, an absent command is the user's choice, and a new one would make finished work stale.
  const suggested = earlier || baseCommitOf(plan) ? undefined : view?.suggested;
  const wantsAgent = assigns || agentsNeeded(plan).has(undefined);
  const values = {
    agent: entered.agent ?? settings.agent ?? (wantsAgent ? likelyAgent(agents.data) : undefined) ?? "",
    check: entered.check ?? settings.check ?? suggested?.check ?? "",
    setup: entered.setup ?? settings.setup ?? suggested?.setup ?? "",
    kinds: entered.kinds ?? earlier?.kinds ?? [],
  };
  const choices: Choices = {
    agent: values.agent,
    check: values.check.trim(),
    setup: values.setup.trim(),
    assigns,
    documents: view?.task?.documents ?? [],
  };
  const shown = planWith(plan, choices);
  const programs = programsInPlan(shown);
  const taskFile = view?.root === earlier?.repository ? earlier?.taskFile : view?.task?.taskFile;
  const grant: CodingGrant | undefined = view && {
    repository: view.root,
    ...programs,
    kinds: values.kinds,
    ...(taskFile && { taskFile }),
  };
  const enter = (fields: Entered) => setEntered((before) => ({ ...before, ...fields }));
  return { folder, repository, view, agents, workers, values, suggested, enter, choices, shown, programs, grant };
}

export type GrantForm = ReturnType<typeof useGrantForm>;
