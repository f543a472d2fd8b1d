import { english } from "../base/format-message";
import { atMost } from "../base/messages";
import { excerpt, firstLines, quote, singleLine } from "../base/text";
import { isWebTool, type ToolRegistry } from "../engine/executors/model/tool-use/tool";
import { accessibleTools, whyNoTools } from "../engine/executors/model/tool-use/tool-access";
import type { PlanState } from "../engine/journal/state";
import { CALCULATOR } from "../engine/journal/tool-calls/calls";
import { answerOf } from "../engine/status/answer";
import { answerCaveats } from "../engine/status/caveats";
import { unverifiedLinksOf } from "../engine/status/link-check";
import { callsWithUnknownEffect } from "../engine/status/saved-calls";
import { hasFailed } from "../engine/status/subtask-status";
import type { Models } from "../llm/model";
import { type Plan, titleOf } from "../plan/schema";
import { sourcesOfAnswer } from "../plan/sources";
import { callsModel } from "../plan/subtask-kind";
import { hasWorkLeft } from "../planning/checks/checks";

// The messages about tools, sources and caveats that `planvas run` prints before and after a run.

const MAX_LISTED = 20;

export function toolWarnings(plan: Plan, registry: ToolRegistry, models: Models | undefined): string[] {
  const names = (attended: boolean) => accessibleTools(plan, { registry, attended }).map(({ name }) => name);
  const [existing, allowed] = [names(true), names(false)];
  const open = plan.subtasks.filter((subtask) => hasWorkLeft(subtask) && callsModel(subtask));
  const lacking = [...new Set(open.flatMap(({ tools = [] }) => tools))].filter((name) => !allowed.includes(name));
  const unable =
    allowed.some((name) => name !== CALCULATOR || open.some(({ tools }) => tools?.includes(name))) &&
    whyNoTools(models);
  return [
    ...(unable ? [unable] : []),
    ...lacking
      .slice(0, MAX_LISTED)
      .map((name) =>
        existing.includes(name) || isWebTool(name)
          ? `The tool ${quote(name)} is not allowed, so subtasks do without it. To allow it, add --allow-tool ${name}.`
          : `The tool ${quote(name)} is not connected, so subtasks do without it. See --mcp-config and --allow-tool.`,
      ),
  ].map((warning) => `warning: ${warning}`);
}

export function unknownEffectWarnings(plan: Plan, inLibrary: boolean): string[] {
  // A journal never forgets such a call, so there only the user's consent lets it be repeated.
  const how = (id: string) =>
    inLibrary ? "run that subtask in the editor, which asks first" : `run the resulting plan with --redo ${id}`;
  return callsWithUnknownEffect(plan).map(
    ({ subtask, call }) =>
      `warning: In ${quote(titleOf(subtask))}, the call ${call.tool} ${excerpt(JSON.stringify(call.input), 200)} never returned, so its effect is unknown and it is not repeated. Check what it did. To let it be made again, ${how(subtask.id)}.`,
  );
}

export function sourceLines(state: PlanState): string[] {
  const { plan } = state;
  if (answerOf(plan) === undefined) return [];
  const sources = sourcesOfAnswer(plan);
  const read = sources.map(({ title, url }) => `  ${excerpt(title, 100)}${url && url !== title ? ` ${url}` : ""}`);
  return [
    ...(read.length > 0 ? ["Sources:", ...firstLines(read, MAX_LISTED, (rest) => `  and ${rest} more`)] : []),
    ...unverifiedLinkLines(unverifiedLinksOf(state)),
  ];
}

export function unverifiedLinkLines(links: readonly string[]): string[] {
  if (links.length === 0) return [];
  return [
    english(
      "warning: The answer has {count, plural, one {# unverified link} other {# unverified links}}, which no tool returned: {links}",
      { count: links.length, links: atMost(links, MAX_LISTED) },
    ),
  ];
}

/** Lists the run's caveats, and the rejected replies that the plan file still holds. */
export function caveatLines(plan: Plan, inLibrary: boolean): string[] {
  const howToKeep = (owner: string, flag: string) =>
    `The reply for ${owner} was rejected, and is its "rejectedReply". To use it, run ${inLibrary ? "the plan again" : "the resulting plan"} with ${flag}.`;
  const caveats = plan.subtasks.some(({ state }) => state === "DONE") ? answerCaveats(plan) : [];
  const listed = caveats.map((text) => `  ${singleLine(text)}`);
  const rejected = plan.subtasks.filter((subtask) => subtask.rejectedReply && hasFailed(subtask));
  return [
    ...rejected.slice(0, MAX_LISTED).map((subtask) => howToKeep(quote(titleOf(subtask)), `--keep ${subtask.id}`)),
    ...(plan.rejectedReply ? [howToKeep("the plan", "--keep-answer")] : []),
    ...(caveats.length > 0 ? ["Caveats:"] : []),
    ...firstLines(listed, MAX_LISTED, (rest) =>
      english('  and {rest, number} more, under "caveats" in the plan', { rest }),
    ),
  ];
}
