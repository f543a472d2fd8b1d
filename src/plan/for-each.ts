import { memo } from "../base/memo";
import type { AttachedDocument } from "./background";
import { graphOf } from "./graph";
import { isRecord, type Plan, type Subtask } from "./schema";
import { callsModel } from "./subtask-kind";

export const MAX_ITEMS = 10_000;
/** How many items a trial runs. */
export const TRIAL_ITEMS = 3;

/** Makes a subtask run once for each row of a table or item of a list. */
export interface ForEach {
  /** The name of an attached table or of an input, or the id of a dependency whose outcome is a list or a table. */
  of: string;
  /** The columns that the model fills in for each item. */
  columns: string[];
}

const textOf = (value: unknown) => (typeof value === "string" || typeof value === "number" ? `${value}` : "");

const parse = memo(({ of, columns }: Record<string, unknown>): ForEach => {
  const names = (Array.isArray(columns) ? columns : textOf(columns).split(",")).map((name) => textOf(name).trim());
  return { of: textOf(of), columns: [...new Set(names.filter(Boolean))] };
});

/** A malformed field still counts, so that the run refuses it instead of quietly making one call for all the rows. */
export function forEachOf(subtask: Pick<Subtask, "forEach" | "assignee">): ForEach | undefined {
  const { forEach } = subtask;
  if (!forEach || !callsModel(subtask)) return undefined;
  return isRecord(forEach) ? parse(forEach) : { of: textOf(forEach), columns: [] };
}

/** The columns to fill in. A subtask that names none gets one. */
export function columnsToFill({ columns }: ForEach): string[] {
  return columns.length > 0 ? columns : ["Result"];
}

/** Where a subtask's items come from. */
export type ItemSource =
  | { kind: "dependency"; subtask: Subtask }
  | { kind: "document"; document: AttachedDocument }
  | { kind: "input"; name: string; text: string };

export function itemSourceOf(plan: Plan, subtask: Subtask): ItemSource | undefined {
  const name = forEachOf(subtask)?.of;
  if (name === undefined) return undefined;
  const dependencies = graphOf(plan).dependenciesOf(subtask.id);
  const dependency =
    dependencies.find(({ id }) => id === name) ?? dependencies.find(({ produces }) => produces?.includes(name));
  if (dependency) return { kind: "dependency", subtask: dependency };
  const document = plan.attachedDocuments?.find((other) => other.name === name);
  if (document) return { kind: "document", document };
  const { inputs = {} } = plan;
  return Object.hasOwn(inputs, name) ? { kind: "input", name, text: inputs[name] ?? "" } : undefined;
}

/** The subtasks that run once for each item of this one's outcome. */
export function itemReadersOf(plan: Plan, { id }: Subtask): Subtask[] {
  return graphOf(plan)
    .dependentsOf(id)
    .filter((dependent) => {
      const source = itemSourceOf(plan, dependent);
      return source?.kind === "dependency" && source.subtask.id === id;
    });
}

/** The `forEach` field, if `reader` takes its items from the subtask `from`, that takes them from `to` instead. */
export function movedItemSource(plan: Plan, reader: Subtask, from: string, to: string): Pick<Subtask, "forEach"> {
  const source = itemSourceOf(plan, reader);
  return source?.kind === "dependency" && source.subtask.id === from ? renamedItemSource(reader, () => to) : {};
}

/** The `forEach` field, if there is one, for a subtask whose source gets another id or name. */
export function renamedItemSource(subtask: Subtask, rename: (name: string) => string): Pick<Subtask, "forEach"> {
  const forEach = forEachOf(subtask);
  return forEach ? { forEach: { ...forEach, of: rename(forEach.of) } } : {};
}
