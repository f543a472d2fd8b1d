import { english } from "../base/format-message";
import { atMost, type Message, msg, withMessages } from "../base/messages";
import { quote } from "../base/text";
import type { Dependency } from "../plan/graph";
import { groupsIn } from "../plan/group-details";
import type { Lines, Parts } from "./format";
import type { ReadFormat } from "./format-names";
import { describeRepair, type LoadedPlan } from "./read-plan";

/** An imported plan, with details of how its file was read. Plain, serializable data. */
export interface Imported extends LoadedPlan {
  format: ReadFormat;
  formatTitle: string;
  /** Only where the file has more than one. */
  parts?: Parts;
  /** How many of the plan's dependencies the file states, and how many come from `impliedBy`. */
  order: { stated: number; implied: number; impliedBy?: string };
  /** The dependencies that the file states, where it also implies others. */
  stated?: Dependency[];
  leftOut: readonly string[];
  /** Where each subtask is in the file, by its id, for the formats that say. */
  lines: ReadonlyMap<string, Lines>;
}

export interface ImportOptions {
  from?: ReadFormat;
  part?: string;
  /** The active tag of the Task Master project that contains the file. It is read unless `part` names another. */
  currentTag?: string;
  /** Names a plan that has no name of its own. */
  fileName?: string;
}

/** A description of an import, shared by the editor and the command line. */
export interface ImportReport {
  /** The format and the counts. */
  summary: string;
  /** Where the dependencies come from. */
  order: string;
  /** Whether any dependency was inferred from the file's order, and so is worth checking. */
  orderIsImplied: boolean;
  /** The dependencies that the file states, which need no checking. */
  stated?: Dependency[];
  parts?: Parts;
  repairs: string[];
  leftOut: readonly string[];
  /** Its sentences are English. With these they can be translated, wherever it is sent or stored. */
  messages?: Message[];
}

const MAX_REPAIRS = 200;

export function reportOf({ plan, formatTitle, order, stated, parts, repairs, leftOut }: Imported): ImportReport {
  const { subtasks } = plan;
  const groups = groupsIn(subtasks);
  const done = subtasks.filter(({ state }) => state === "DONE").length;
  const counts = [
    done > 0
      ? msg("{count, plural, one {# subtask} other {# subtasks}} ({done, number} done)", {
          count: subtasks.length,
          done,
        })
      : msg("{count, plural, one {# subtask} other {# subtasks}}", { count: subtasks.length }),
    ...(groups.size > 0 ? [msg("{count, plural, one {# group} other {# groups}}", { count: groups.size })] : []),
    msg("{count, plural, one {# dependency} other {# dependencies}}", { count: order.stated + order.implied }),
  ];
  const unlisted = repairs.length - MAX_REPAIRS;
  return withMessages({
    summary: msg("Read as {format}: {counts}.", { format: formatTitle, counts }),
    order: describeOrder(order, subtasks.length),
    orderIsImplied: order.implied > 0,
    stated,
    parts,
    repairs: [
      ...new Set(repairs.slice(0, MAX_REPAIRS).map(describeRepair)),
      ...(unlisted > 0
        ? [
            msg("There are {count, plural, one {# more repair} other {# more repairs}} like these.", {
              count: unlisted,
            }),
          ]
        : []),
    ],
    leftOut,
  });
}

/** For the command line. */
export function describeParts({ noun, names, chosen }: Parts): string {
  const others = atMost(names.filter((name) => name !== chosen).map(quote), 8);
  return english("This is the {noun} {chosen}. The file also has {others}.", { noun, chosen: quote(chosen), others });
}

function describeOrder(
  { stated, implied, impliedBy: source = msg("its layout") }: Imported["order"],
  subtasks: number,
): string {
  if (implied === 0 && stated > 0) return msg("Every dependency is stated in the file.");
  if (implied === 0)
    return subtasks > 1
      ? msg("It states no dependencies, so no subtask waits for another.")
      : msg("It states no dependencies.");
  if (stated === 0) return msg("It states no dependencies, so they come from {source}.", { source });
  return msg("It states {count, plural, one {# dependency} other {# dependencies}}. The rest come from {source}.", {
    count: stated,
    source,
  });
}
