import { groupBy } from "../../../base/group-by";
import { atMost, msg } from "../../../base/messages";
import { excerpt, quote } from "../../../base/text";
import { type CodeChange, changeOf } from "../../../plan/code-change";
import { programsOf, runsAgent, runsCommand } from "../../../plan/coding";
import { type Plan, type Subtask, titleOf } from "../../../plan/schema";
import { sectionOf } from "../../../plan/sections";
import { lastSubtasks } from "../../status/answer";
import { fitMarkdown } from "../../status/fit-markdown";
import { escapedHeading } from "../../status/joined-answer";
import { fenced } from "./agent-prompts";

/** GitHub refuses a description of more than 65,536 characters. This leaves room for the caveats and the checks. */
const MAX_SUMMARIES = 40_000;

export function formatChange({ files, added, removed }: CodeChange): string {
  return files === 0
    ? msg("no file changed")
    : msg("{files, plural, one {# file} other {# files}}, +{added} −{removed}", { files, added, removed });
}

/** Applied to each of Planvas's own sentences. */
type Say = (message: string) => string;

interface Done {
  subtask: Subtask;
  change: CodeChange;
}

const paragraphs = (...texts: (string | false | undefined)[]) => texts.filter(Boolean).join("\n\n");
const code = (text: string) => (/[`\r\n]/.test(text) ? `\n\n${fenced(text)}\n\n` : `\`${text}\``);
const short = (commit: string) => commit.slice(0, 7);

/** Keeps a text's headings below its own, and an unclosed code block from swallowing the checks. */
function fitted(text: string, depth: 2 | 3 | 4, title: string): string {
  return fitMarkdown(text, { depth, titles: [title, "Summary"], isTaken: () => false });
}

/**
 * The answer of a plan that works in a repository, as a pull request. Code writes it, so it claims only what happened.
 * It is stored in English. A page writes it again with `translate` as `say`.
 */
export function describeDelivery(plan: Plan, whole: CodeChange, say: Say = (message) => message): string {
  const done = plan.subtasks.flatMap((subtask) => {
    const change = changeOf(subtask);
    return change ? { subtask, change } : [];
  });
  const changes = done.filter(({ change }) => change.files > 0);
  const goal = plan.summary ?? excerpt(plan.description ?? "", 600);
  return paragraphs(
    `# ${escapedHeading(titleOf(plan))}`,
    goal !== titleOf(plan) && fitted(goal, 2, titleOf(plan)),
    changes.length > 0 && `## ${say(msg("Changes"))}\n\n${describeChanges(changes, say)}`,
    ...writtenParts(plan),
    `## ${say(msg("Checks"))}\n\n${describeChecks(done, whole, say)}`,
    "---",
    say(describeBranch(whole)),
    say(authorship(plan, changes)),
  );
}

function describeBranch(whole: CodeChange): string {
  if (!whole.branch) return msg("No file changed, so there is no branch.");
  return msg("Branch {branch}: {size}, from {from} to {to}.", {
    branch: code(whole.branch),
    size: formatChange(whole),
    from: short(whole.from),
    to: short(whole.commit),
  });
}

function describeChanges(changes: readonly Done[], say: Say): string {
  const title = (subtask: Subtask) => escapedHeading(titleOf(subtask));
  if (changes.reduce((length, { subtask }) => length + (subtask.outcome?.length ?? 0) + 100, 0) > MAX_SUMMARIES) {
    const items = changes.map(({ subtask, change }) => `- ${title(subtask)} (${short(change.commit)})`);
    return paragraphs(say(msg("Each commit's message has its summary.")), items.join("\n"));
  }
  const sections = changes.map(({ subtask, change }) =>
    paragraphs(
      `### ${title(subtask)}`,
      runsCommand(subtask)
        ? say(msg("Made by {command}", { command: code(String(subtask.command)) }))
        : fitted(subtask.outcome ?? "", 4, titleOf(subtask)),
      `${short(change.commit)}: ${say(formatChange(change))}`,
    ),
  );
  return paragraphs(...sections);
}

/** What a model or a person wrote for the answer. */
function writtenParts(plan: Plan): string[] {
  const last = new Set(lastSubtasks(plan));
  return plan.subtasks.flatMap((subtask) => {
    const { state, outcome } = subtask;
    if (state !== "DONE" || !outcome || changeOf(subtask) || !(last.has(subtask) || sectionOf(subtask))) return [];
    const heading = sectionOf(subtask) ?? titleOf(subtask);
    return `## ${escapedHeading(heading)}\n\n${fitted(outcome, 3, heading)}`;
  });
}

/** The plan's check, and then whatever else passed, though only on a part of the work. */
function describeChecks(done: readonly Done[], whole: CodeChange, say: Say): string {
  const passed = done.flatMap(({ subtask, change }) => {
    const commands = [runsCommand(subtask) && change.files === 0 && String(subtask.command), change.check];
    return commands.flatMap((command) => (command && command !== whole.check ? { command, subtask } : []));
  });
  const others = Array.from(
    groupBy(passed, ({ command }) => command),
    ([command, same]) => {
      const names = same.map(({ subtask }) => escapedHeading(quote(titleOf(subtask))));
      return msg("Passed for {names}: {command}", { names: atMost(names), command: code(command) });
    },
  );
  const unproven = done.filter(({ subtask, change }) => runsAgent(subtask) && change.files > 0 && !change.check);
  const commits = atMost(
    unproven.map(({ change }) => short(change.commit)),
    100,
  );
  const lines = [
    whole.check
      ? msg("Passed on the merged work: {command}", { command: code(whole.check) })
      : msg("No check was run on the merged work."),
    ...others,
  ];
  if (whole.check && commits.length > 0)
    lines.push(msg("Not passed on their own, as when tests come before their code: {commits}.", { commits }));
  return paragraphs(...lines.map((line) => say(line)));
}

function authorship(plan: Plan, changes: readonly Done[]): string {
  const agents = new Set(
    changes.flatMap(({ subtask }) => (runsAgent(subtask) && programsOf(plan, subtask).agent) || []),
  );
  if (agents.size === 0) return "";
  return msg("Coding agents ({names}) wrote the code and its summaries. Planvas ran the checks.", {
    names: atMost([...agents].map(escapedHeading)),
  });
}
