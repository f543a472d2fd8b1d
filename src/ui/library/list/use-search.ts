import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { memo } from "../../../base/memo";
import { planStore, unsavedWork } from "../../../browser/library";
import type { PlanSummary } from "../../../library/plan-summary";
import { matchPassages, passagesOf, passagesOfSummary, vocabularyOf, wordsOf } from "../../../library/search";

const summaryVocabularyOf = memo((plan: PlanSummary) => vocabularyOf(passagesOfSummary(plan)));

/** A search for nothing has the store read the plans' text, while the user is still typing. */
export function prepareSearch(): void {
  planStore.search("").catch(() => {});
}

/** A running plan's text changes all the time, and is searched again when the run ends. */
function revisionOf(plans: readonly PlanSummary[]): string {
  return `${plans.length} ${plans.reduce((total, { running, length }) => total + (running ? 0 : length), 0)}`;
}

/** The store does not have all of a plan that is not saved. */
function matchUnsaved(key: string, words: readonly string[]) {
  const unsaved = unsavedWork.get(key);
  return unsaved && { match: matchPassages(passagesOf(unsaved.state.plan), words) };
}

/** The plans that match the query. While `searching`, or if the store cannot search, only titles and goals count. */
export function useSearch(plans: readonly PlanSummary[], query: string) {
  const hasQuery = query.trim() !== "";
  const { data, isError, isPlaceholderData } = useQuery({
    queryKey: ["search", query, revisionOf(plans)],
    queryFn: async () => ({ query, keys: new Set(await planStore.search(query)) }),
    enabled: hasQuery,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  // The answer for a letter more or less stands in until this one comes, so that the list does not flicker.
  const keys = data && (query.startsWith(data.query) || data.query.startsWith(query)) ? data.keys : undefined;
  const found = useMemo(() => {
    const words = wordsOf(query);
    if (words.length === 0) return plans;
    return plans.filter((plan) => {
      const unsaved = matchUnsaved(plan.key, words);
      if (unsaved) return unsaved.match;
      return keys ? keys.has(plan.key) : words.every((word) => summaryVocabularyOf(plan).includes(word));
    });
  }, [plans, query, keys]);
  const searching = hasQuery && !isError && (!keys || (isPlaceholderData && data?.query !== query));
  return { found, searching, titlesOnly: hasQuery && isError };
}

/** What matched in each of the plans on screen, by key. Finding that costs too much to do for every match. */
export function useExcerpts(plans: readonly PlanSummary[], query: string, searching: boolean) {
  const hasQuery = query.trim() !== "";
  const keys = plans.map(({ key }) => key);
  const { data } = useQuery({
    queryKey: ["excerpts", query, keys, revisionOf(plans)],
    async queryFn() {
      const found = new Map<string, string | undefined>(await planStore.excerpts(query, keys).catch(() => []));
      for (const key of keys) {
        const unsaved = matchUnsaved(key, wordsOf(query));
        if (unsaved) found.set(key, unsaved.match?.where);
      }
      return found;
    },
    enabled: hasQuery && !searching,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return hasQuery ? data : undefined;
}
