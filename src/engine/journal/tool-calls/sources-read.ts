import { canonicalUrl, distinctSources, linksIn, type Source } from "../../../plan/sources";
import { isCalculation, type ToolCall } from "./calls";

/** The sources that the calls report, plus any link that the outcome took from one of their results. */
export function sourcesRead(
  calls: readonly Pick<ToolCall, "tool" | "status" | "input" | "result" | "sources">[],
  outcome: string,
): Source[] {
  const returned = calls.filter(({ status }) => status === "returned");
  const found = new Set(returned.flatMap(pagesFoundBy));
  const quoted = linksIn(outcome).filter((link) => found.has(canonicalUrl(link)));
  return distinctSources([
    ...returned.flatMap(({ sources = [] }) => sources),
    ...quoted.map((url) => ({ title: url, url })),
  ]);
}

/** The pages that a result links to, except any echoed from the arguments, which the model may have made up. */
export function pagesFoundBy(call: Pick<ToolCall, "tool" | "input" | "result">): string[] {
  const { input, result = "" } = call;
  if (isCalculation(call)) return [];
  const sent = new Set(linksIn(JSON.stringify(input)).map(canonicalUrl));
  return linksIn(result)
    .map(canonicalUrl)
    .filter((page) => !sent.has(page));
}
