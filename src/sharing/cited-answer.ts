import type { Blockquote, List, PhrasingContent } from "mdast";
import { t, translate } from "../base/i18n";
import { excerpt, singleLine } from "../base/text";
import type { PlanState } from "../engine/journal/state";
import { linkCheckForAnswer } from "../engine/status/link-check";
import { shownAnswerOf } from "../engine/status/shown-answer";
import { type Source, sourcesOfAnswer } from "../plan/sources";
import { list, text, withUnverifiedMarked, writeMarkdown } from "./untrusted-markdown";

/** The answer as Markdown for export: its caveats, its text with unverified links marked, and its sources. */
export function citedAnswer(state: PlanState): string {
  const shown = shownAnswerOf(state.plan);
  const answer = prependCaveats(
    withUnverifiedMarked(shown?.text ?? "", linkCheckForAnswer(state)),
    shown?.caveats ?? [],
  );
  const sources = shown?.outOfDate ? [] : sourcesOfAnswer(state.plan);
  if (sources.length === 0) return answer;
  // Not plain "Sources", a heading that models often use for their own list.
  const section = writeMarkdown([
    { type: "heading", depth: 2, children: [text(t("Sources read"))] },
    sourceList(sources),
  ]);
  return `${answer.trimEnd()}\n\n${section.trimEnd()}`;
}

/** Caveats come first, so that an unclosed code block in the text cannot swallow them. */
export function prependCaveats(markdown: string, caveats: readonly string[]): string {
  return caveats.length === 0 ? markdown : `${writeMarkdown([caveatQuote(caveats)])}\n${markdown}`;
}

export function caveatQuote(caveats: readonly string[]): Blockquote {
  return {
    type: "blockquote",
    children: [
      { type: "paragraph", children: [{ type: "strong", children: [text(t("Caveats"))] }] },
      list(caveats.map((caveat) => [text(singleLine(translate(caveat)))])),
    ],
  };
}

/** A source's title and location for display. Only an http or https URL becomes a link. */
export function shownSource({ title, url }: Source): { title: string; link?: string; place?: string } {
  const link = url && /^https?:\/\//i.test(url) && URL.canParse(url) ? new URL(url) : undefined;
  return { title: excerpt(title, 200), link: link?.href, place: url === title ? undefined : (link?.host ?? url) };
}

export function sourceList(sources: readonly Source[]): List {
  const items = sources.map(shownSource).map(({ title, link, place }): PhrasingContent[] => {
    if (link) return [{ type: "link", url: link, children: [text(title)] }];
    return place ? [text(`${title} `), { type: "inlineCode", value: excerpt(place, 300) }] : [text(title)];
  });
  return list(items, { ordered: true });
}
