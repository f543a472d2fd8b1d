import { t } from "../base/i18n";
import { uniqueNamer } from "../base/unique-namer";
import { type Plan, titleOf } from "../plan/schema";

/** A name for a format that gives it one line. */
export function oneLine(name: string): string {
  return titleOf({ name: name.toWellFormed().replace(/[\s\p{Cc}]+/gu, " ") }).trim();
}

/** The phrase for `Written.lost`, if `oneLine` changes any name. */
export function lostSpacing({ subtasks }: Plan): string[] {
  const changed = subtasks.filter(({ name }) => name.trim() && oneLine(name) !== name.trim()).length;
  return changed > 0
    ? [t("the line breaks and spacing in {count, plural, one {# name} other {# names}}", { count: changed })]
    : [];
}

/** Maps each subtask's id to a unique id for export. Ids that `safe` leaves unchanged are kept. */
export function writtenIds({ subtasks }: Plan, safe: (id: string) => string): (id: string) => string {
  const safeIds = new Set(subtasks.map(({ id }) => id).filter((id) => safe(id) === id));
  const once = uniqueNamer(new Set(safeIds), (id, number) => `${id}_${number}`);
  const ids = new Map(subtasks.map(({ id }) => [id, safeIds.has(id) ? id : once(safe(id))]));
  return (id) => ids.get(id) ?? safe(id);
}
