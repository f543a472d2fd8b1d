/** A state as text for comparing. Like storage, it leaves out undefined fields, and their order does not count. */
export function serialize(state: unknown): string {
  return JSON.stringify(state, (_, value) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    if (Symbol.iterator in value) return { collection: [...value] };
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}
