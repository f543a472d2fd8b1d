// Short builders for a scripted reviewer's or planner's replies.

type Fields = Record<string, unknown>;

export function verdict(action: string, fields: Fields = {}): string {
  return JSON.stringify({ action, reason: `Reason to ${action}.`, ...fields });
}

/** A subtask in a reply, named as `plan` names them. */
export function step(id: string, ...dependsOn: string[]): Fields {
  return { id, name: `Step ${id}`, dependsOn };
}

export function parts(...subtasks: Fields[]): string {
  return JSON.stringify({ name: "Parts", subtasks });
}

export function revision(upsert: Fields[], remove: string[] = []): string {
  return JSON.stringify({ reason: "Reason to revise.", upsert, remove });
}

/** A reply in the conversation: words, and any changes. */
export function reply(reason: string, fields: Fields = {}): string {
  return JSON.stringify({ reason, upsert: [], remove: [], ...fields });
}

export function evaluation(coverage: number | string, fields: Fields = {}): string {
  return JSON.stringify({ coverage, criticalGaps: [], optionalGaps: [], subtasks: [], ...fields });
}
