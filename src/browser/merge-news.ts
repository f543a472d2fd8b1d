import { createStore } from "zustand/vanilla";

export interface MergeNews {
  title: string;
  /** The key of the copy that holds this browser's version. Without it, the edits went into the plan itself. */
  copy?: string;
}

/** What became of work on plans that had changed elsewhere meanwhile, until the user dismisses it. */
export const mergeNews = createStore<{ news: readonly MergeNews[] }>(() => ({ news: [] }));

export function announceMerge(added: MergeNews): void {
  // News of an earlier copy stays, as nothing else leads to it.
  const isOther = ({ title, copy }: MergeNews) => title !== added.title || (copy !== undefined && copy !== added.copy);
  mergeNews.setState(({ news }) => ({ news: [...news.filter(isOther), added] }));
}

export function dismissMerge(dismissed: MergeNews): void {
  mergeNews.setState(({ news }) => ({ news: news.filter((each) => each !== dismissed) }));
}
