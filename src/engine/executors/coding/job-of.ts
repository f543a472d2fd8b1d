import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { excerpt } from "../../../base/text";
import { baseCommitOf, storedChangeOf } from "../../../plan/code-change";
import { checkMayFail, codingSettingsOf, programsOf, runsCommand } from "../../../plan/coding";
import { graphOf } from "../../../plan/graph";
import { type Plan, type Subtask, titleOf } from "../../../plan/schema";
import { worksInRepository } from "../../../plan/subtask-kind";
import { codeSources } from "../../journal/coding/code-sources";
import { subtaskOf, type Target } from "../../journal/events";
import { digest } from "../../journal/fingerprint";
import type { PlanState } from "../../journal/state";
import { goalWithAssumptions } from "../../reading/goal";
import { lastSubtasks } from "../../status/answer";
import { materialFor } from "../model/executor-material";
import { taskText } from "./agent-prompts";
import type { CodingJob, DeliveryJob, Source } from "./job";
import { transcriptPrefix } from "./transcript";

/** The plan's id is left out, since a task file has none and gets a new one each time that it is read. */
export function jobKey(target: Target, fingerprint: string): string {
  return digest([target, fingerprint]);
}

export function ownerOf({ id }: Plan, target: Target): string {
  return digest([id, target]);
}

/** The job for a target that has started. */
export function jobOf({ plan, executions, grant, redos }: PlanState, target: Target): CodingJob {
  const { fingerprint = "", work } = executions.get(target) ?? {};
  const base = baseCommitOf(plan);
  if (!base) throw new Refusal(msg("The run has no commit to start from. Resume it."));
  const subtask = subtaskOf(plan, target);
  const key = jobKey(target, fingerprint);
  const after = subtask ? graphOf(plan).dependenciesOf(subtask.id) : lastSubtasks(plan);
  const sources = codeSources(plan, after);
  const common = {
    ...programsOf(plan, subtask),
    key,
    owner: ownerOf(plan, target),
    transcript: transcriptPrefix(plan) + digest([key, work?.restartedAt]),
    name: titleOf(subtask ?? plan),
    goal: goalWithAssumptions(plan),
    base,
    sources: sources.map(({ subtask, change }) => sourceOf(subtask, change.commit)),
    restartedAt: work?.restartedAt,
    commitsAnew:
      subtask &&
      redos.get(subtask.id) === "" &&
      [...graphOf(plan).downstreamOf(subtask.id)].filter(worksInRepository).every(({ id }) => redos.get(id) === ""),
  };
  if (!subtask)
    return { ...common, kind: "delivery", branch: wantedBranch(plan), taskFile: ticksFor(plan, grant?.taskFile) };
  if (runsCommand(subtask)) return { ...common, kind: "command" };
  const startsPassing = sources.length > 0 && sources.every(({ change }) => change.check === common.check);
  return {
    ...common,
    kind: "agent",
    task: taskText(plan, subtask),
    listed: grant?.taskFile ? { path: grant.taskFile, id: subtask.id } : undefined,
    material: materialFor({ plan, subtask, writesAnswer: false }),
    mustInclude: subtask.mustInclude ?? [],
    checkMayFail: checkMayFail(subtask) && !startsPassing,
    previous: work?.change && { ...work.change, session: work.session, dollars: work.cost },
  };
}

function ticksFor({ subtasks }: Plan, path: string | undefined): DeliveryJob["taskFile"] {
  const done = subtasks.filter(({ state }) => state === "DONE").map(({ id, name }) => ({ id, name }));
  return path === undefined ? undefined : { path, done };
}

function sourceOf(subtask: Subtask, commit: string): Source {
  const intent = [subtask.description, subtask.outcome].flatMap((text) => (text ? excerpt(text, 1500) : []));
  return { commit, name: titleOf(subtask), intent: intent.join("\n") };
}

export function wantedBranch(plan: Plan): DeliveryJob["branch"] {
  const named = codingSettingsOf(plan).branch;
  const { branch, commit } = storedChangeOf(plan) ?? {};
  const words = titleOf(plan)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  const slug = [...(words?.slice(0, 6).join("-") ?? "plan")].slice(0, 48).join("");
  return {
    name: named ?? `planvas/${slug}`,
    exact: named !== undefined,
    ...(branch && commit && { previous: { branch, commit } }),
  };
}
