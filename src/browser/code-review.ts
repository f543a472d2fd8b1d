import { omitUndefined } from "../plan/records";
import {
  type BranchState,
  type ChangedFiles,
  type FilePatch,
  type Merged,
  type MergeRequest,
  REVIEW_ROUTES,
} from "../protocol/coding-review";
import { fetchFromServer } from "./local-server";

type Query = { key: string } & Record<string, string | undefined>;

async function ask<Reply>(route: string, query: Query, init?: RequestInit): Promise<Reply> {
  const search = new URLSearchParams(omitUndefined(query) as Record<string, string>);
  return (await fetchFromServer(`${route}?${search}`, init)).json();
}

interface Range {
  from: string;
  commit: string;
}

export function fetchChangedFiles(key: string, { from, commit }: Range): Promise<ChangedFiles> {
  return ask(REVIEW_ROUTES.files, { key, from, to: commit });
}

export function fetchPatch(
  key: string,
  before: string | undefined,
  after: string | undefined,
  whole: boolean,
): Promise<FilePatch> {
  return ask(REVIEW_ROUTES.patch, { key, before, after, whole: String(whole) });
}

export function fetchAuthors(key: string, { from, commit }: Range, path: string, line?: number): Promise<string[]> {
  return ask(REVIEW_ROUTES.authors, { key, from, to: commit, path, line: line?.toString() });
}

export function fetchBranchState(key: string, commit: string): Promise<BranchState> {
  return ask(REVIEW_ROUTES.branch, { key, commit });
}

export function requestMerge(key: string, request: MergeRequest): Promise<Merged> {
  return ask(REVIEW_ROUTES.merge, { key }, { method: "POST", body: JSON.stringify(request) });
}
