/** Returns the previous object for an id if the new one is equal, so that React can skip rendering it. */
export function identityCache<Value extends object>(equal: (a: Value, b: Value) => boolean = haveSameFields) {
  const seen = new Map<string, Value>();
  return (id: string, value: Value): Value => {
    const last = seen.get(id);
    if (last && equal(last, value)) return last;
    seen.set(id, value);
    return value;
  };
}

/** This runs for every card on every change, and zustand's `shallow` would build two maps each time. */
function haveSameFields<Value extends object>(a: Value, b: Value): boolean {
  const keys = Object.keys(a) as (keyof Value)[];
  return keys.length === Object.keys(b).length && keys.every((key) => key in b && Object.is(a[key], b[key]));
}

/** Keeps each id's text until one of its inputs changes. Formatting every label on every change would slow a run. */
export function textCache() {
  const seen = new Map<string, { inputs: readonly unknown[]; text: string }>();
  return (id: string, inputs: readonly unknown[], write: () => string): string => {
    const last = seen.get(id);
    if (last?.inputs.length === inputs.length && inputs.every((input, at) => input === last.inputs[at]))
      return last.text;
    const text = write();
    seen.set(id, { inputs, text });
    return text;
  };
}
