import { english } from "../base/format-message";
import { atMost } from "../base/messages";
import { excerpt, firstLines, quote } from "../base/text";
import { formatChange } from "../engine/executors/coding/describe-delivery";
import { MERGE } from "../engine/journal/events";
import type { EndedRun } from "../engine/scheduler/run-to-end";
import { awaitsReview } from "../engine/status/coding-status";
import { commandLines, shellWord, withVisibleControls } from "../node/coding/describe-commands";
import type { PreparedCoding, UnattendedCoding } from "../node/coding/unattended-coding";
import { storedChangeOf } from "../plan/code-change";
import { graphOf } from "../plan/graph";
import { type Plan, titleOf } from "../plan/schema";

// What `planvas run` says before and after work in a repository.

const MAX_LISTED = 20;

function gitIn(root: string): string {
  return root === process.cwd() ? "git" : `git -C ${shellWord(root)}`;
}

export async function openingLines(coding: UnattendedCoding, prepared: PreparedCoding, plan: Plan): Promise<string[]> {
  const { documents, taskFile } = coding.context;
  const { agents, commands, subtasks } = prepared;
  if (subtasks.length + commands.length === 0) return [];
  const names = documents.map(({ name }) => name);
  return [
    english(
      "Working in {root}{count, plural, =0 {} other { with {agents}}}. Each subtask gets a worktree, its own copy of the files. That is no sandbox: agents and commands have your rights.",
      { root: coding.workspace.repository.root, count: agents.length, agents },
    ),
    ...commandLines(commands),
    ...(names.length > 0 ? [english("Each subtask is given {names}.", { names: atMost(names, 8) })] : []),
    ...(taskFile ? [`${taskFile} will be ticked on the result's branch.`] : []),
    ...(await coding.warnings(plan, prepared)).map((warning) => `warning: ${warning}`),
  ];
}

/** `key` is the plan's key, if it is in the library. */
export function closingLines(coding: UnattendedCoding, { plan, state, ending }: EndedRun, key?: string): string[] {
  const git = gitIn(coding.workspace.repository.root);
  const title = (target: string | null) =>
    target === MERGE ? "the final merge" : quote(excerpt(titleOf(graphOf(plan).get(target) ?? { name: target }), 80));
  const kept = [...state.executions].flatMap(([target, { work }]) =>
    work?.folder ? `The worktree of ${title(target)} is kept: ${work.folder}` : [],
  );
  const reviews = plan.subtasks.flatMap(({ id }) => {
    const change = awaitsReview(state, id) && state.executions.get(id)?.draft?.change;
    const accept = key ? `accept it in planvas --plan ${key}` : 'remove its "waitForReview" from the resulting plan';
    return change
      ? [
          `To review ${title(id)}: ${git} diff ${change.from.slice(0, 12)} ${change.commit.slice(0, 12)}`,
          `  Then ${accept}, or send it back with --redo ${shellWord(id)} --feedback TEXT.`,
        ]
      : [];
  });
  const denied = [...coding.deniedKinds].map((kind) => `--allow ${kind}`);
  return [
    ...(denied.length > 0 ? [`An agent was refused a tool. To allow it next time, add ${denied.join(" ")}.`] : []),
    ...(ending.why === "finished" ? branchLines(plan, git) : []),
    ...firstLines([...reviews, ...kept], MAX_LISTED, (rest) =>
      english("and {rest, plural, one {# more line} other {# more lines}} like these", { rest }),
    ),
  ];
}

function branchLines(plan: Plan, git: string): string[] {
  const change = storedChangeOf(plan);
  if (!change?.branch) return ["No file changed, so there is no branch."];
  const check = change.check ? `It passed: ${withVisibleControls(change.check)}` : "No check was run on it.";
  return [
    `The result is the branch ${change.branch}: ${formatChange(change)}. ${check}`,
    `  To look at it: ${git} diff ${change.from.slice(0, 12)} ${shellWord(change.branch)}`,
    `  To merge it:   ${git} merge ${shellWord(change.branch)}`,
  ];
}
