import { joinMessages, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { excerpt } from "../base/text";
import { countDependencies } from "../plan/limits";
import type { Plan } from "../plan/schema";
import { flatten, withoutEmptyFields } from "./flatten";
import type { Draft, Format, Source, Written } from "./format";
import { DATA_FORMATS, TEXT_FORMATS } from "./format-list";
import type { WriteFormat } from "./format-names";
import type { Imported, ImportOptions } from "./import-report";
import { withGroupTextInline } from "./inline-groups";
import { importOwnFormat, isOwnFormat, onePlanOnly } from "./own-format";
import { writePlanJson } from "./plan-json";
import { repairPlan } from "./read-plan";
import { sourceOf } from "./source";

const FORMATS = [...DATA_FORMATS, ...TEXT_FORMATS];

/** Reads a plan in any format, detected from the content. Throws a `Refusal` if the file is not a plan. */
export function importPlan(bytes: Uint8Array, newId: () => string, options: ImportOptions = {}): Imported {
  return importSource(sourceOf(bytes, options), newId, options);
}

export function importSource(source: Source, newId: () => string, options: ImportOptions): Imported {
  if (isOwnFormat(source, options)) return importOwnFormat(source, newId);
  const format = formatOf(source, options);
  if (format) return readAs(format, source, newId, options);
  // For unrecognised JSON, the Planvas reader's error explains what a plan needs.
  if (source.json !== undefined) return importOwnFormat(source, newId);
  throw new Refusal(
    msg(
      "Planvas found no plan in it. It is not valid JSON, and it has no checklist, numbered steps, Mermaid flowchart or table with a column such as Task.",
    ),
  );
}

export function exportPlan(plan: Plan, to: WriteFormat): Written {
  if (to === "json") return { text: writePlanJson(plan), lost: [] };
  const { write, writesGroupText } = FORMATS.find((format) => format.name === to && format.write) ?? {};
  if (!write) throw new Refusal(msg('Planvas does not write the format "{format}".', { format: to }));
  return write(writesGroupText ? plan : withGroupTextInline(plan));
}

function formatOf(source: Source, { from }: ImportOptions): Format | undefined {
  // Skip the text formats for JSON, since a string in it may well contain a checklist.
  const likely = source.json === undefined ? FORMATS : DATA_FORMATS;
  if (from === undefined) return likely.find((format) => format.recognises(source));
  const named = (format: Format) => format.name === from;
  const format = FORMATS.filter(named).find((each) => each.recognises(source)) ?? FORMATS.find(named);
  if (!format) throw new Refusal(msg('Planvas does not read the format "{format}".', { format: from }));
  return format;
}

function readAs(format: Format, source: Source, newId: () => string, options: ImportOptions): Imported {
  const { fileName, currentTag } = options;
  const draft = format.read({ ...source, currentTag });
  if (source.part !== undefined && !draft.parts) throw onePlanOnly();
  const flat = flatten(draft.items);
  if (flat.subtasks.length === 0)
    throw new Refusal(msg("Read as {format}, it holds no tasks.", { format: format.title }));
  const fields = {
    id: newId(),
    name: nameFor(format, draft, fileName),
    ...withoutEmptyFields({ groupDetails: flat.groupDetails, ...draft.plan }),
  };
  const { plan, repairs } = repairPlan({ state: "TODO", ...fields, subtasks: flat.subtasks });
  const stated = plan.subtasks.flatMap(({ id: to, dependsOn }, at) =>
    dependsOn.filter((id) => flat.stated[at]?.has(id)).map((from) => ({ from, to })),
  );
  const implied = countDependencies(plan.subtasks) - stated.length;
  return {
    plan,
    repairs,
    format: format.name,
    formatTitle: format.title,
    ...(draft.parts && draft.parts.names.length > 1 && { parts: draft.parts }),
    order: { stated: stated.length, implied, impliedBy: draft.impliedBy },
    ...(implied > 0 && stated.length > 0 && { stated }),
    leftOut: draft.leftOut ?? [],
    lines: new Map(plan.subtasks.flatMap(({ id }, at) => (flat.lines[at] ? [[id, flat.lines[at]] as const] : []))),
  };
}

/** A name for a plan that has none. Many files are just called "tasks", so those are named after their format. */
function nameFor({ title }: Format, { parts }: Draft, fileName = ""): string {
  const stem = fileName.replace(/\.\w{1,8}$/, "");
  const name = /^(?:tasks|issues|plan|)$/i.test(stem) ? msg("{format} plan", { format: title }) : stem;
  return excerpt(parts && parts.names.length > 1 ? joinMessages([name, parts.chosen], ": ") : name, 120);
}
