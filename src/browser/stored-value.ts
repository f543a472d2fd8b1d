import { createStore, type StoreApi } from "zustand/vanilla";
import { tryParseJson } from "../base/try-parse-json";
import { preferences } from "./preferences";

/** A JSON value in local storage that can be watched, and that follows changes made in other tabs. */
export function storedValue<Value>(name: string) {
  const store = createStore(() => ({ value: read<Value>(name) }));
  followOtherTabs(name, store);
  return {
    ...store,
    get: () => store.getState().value,
    /** `undefined` removes the value. */
    set(value: Value | undefined): void {
      preferences.set(name, value === undefined ? null : JSON.stringify(value));
      store.setState({ value });
    },
  };
}

const stopWhenCollected = new FinalizationRegistry((listening: AbortController) => listening.abort());

/** The listener holds the store weakly, as each open plan has one that must go when the plan is closed. */
function followOtherTabs<Value>(name: string, store: StoreApi<{ value: Value | undefined }>): void {
  const [followed, listening] = [new WeakRef(store), new AbortController()];
  const update = ({ key }: StorageEvent) => (key ?? name) === name && followed.deref()?.setState({ value: read(name) });
  addEventListener("storage", update, { signal: listening.signal });
  stopWhenCollected.register(store, listening);
}

function read<Value>(name: string): Value | undefined {
  return (tryParseJson(preferences.get(name) ?? "") ?? undefined) as Value | undefined;
}
