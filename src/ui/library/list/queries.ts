import { queryOptions } from "@tanstack/react-query";
import { useEffect, useSyncExternalStore } from "react";
import { readablePlans, unsavedWork, watchLibrary } from "../../../browser/library";
import { storageErrors } from "../../../browser/storage-errors";
import { queryClient } from "../../kit/query-client";

/** A run changes its plan many times a second, which is more often than a list is worth drawing. */
const REST_MS = 100;

/** Plans, templates and the bin, the latest changed first. */
export const libraryQuery = queryOptions({
  queryKey: ["library"],
  queryFn: () => readablePlans(),
  // Comparing a thousand summaries costs more than drawing the few that are shown.
  structuralSharing: false,
});

/** Keeps `libraryQuery` up to date for as long as the component is mounted. */
export function useLiveLibrary(): void {
  useEffect(() => {
    let [changed, reading] = [false, false];
    return watchLibrary(async () => {
      changed = true;
      if (reading) return;
      reading = true;
      while (changed) {
        changed = false;
        queryClient.setQueryData(libraryQuery.queryKey, await readablePlans({ mayLag: true }));
        await new Promise((resolve) => setTimeout(resolve, REST_MS));
      }
      reading = false;
    });
  }, []);
}

export function useUnsavedWork() {
  return useSyncExternalStore(unsavedWork.subscribe, unsavedWork.all);
}

export function useStorageErrors() {
  return useSyncExternalStore(storageErrors.subscribe, storageErrors.current);
}
