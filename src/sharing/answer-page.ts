import type { Element, ElementContent, Root, RootContent } from "hast";
import { toHtml } from "hast-util-to-html";
import { h } from "hastscript";
import { currentLanguage, t } from "../base/i18n";
import type { LinkCheck } from "../engine/status/link-check";
import type { DrawFigure, Figure } from "../figures/figure";
import { batchesOf, contentOf, definitionsFor, type Piece, piecesOf, tableOf } from "../formats/answer-pieces";
import type { Source } from "../plan/sources";
import { elementsIn, hastOf, tablePartOf, UNVERIFIED_BECAUSE } from "./answer-hast";
import type { AnswerToSave } from "./answer-to-save";
import { shownSource } from "./cited-answer";
import { type Contents, contentsOf, labelOf } from "./contents";
import proseStyles from "./prose.css?raw";
import { languageOf } from "./text-language";
import { unverifiedMark } from "./untrusted-markdown";

const PAGE_STYLES = `
html { color-scheme: light dark; }
@media print { html { color-scheme: light; } }
body { max-width: 44rem; margin: 3rem auto; padding: 0 1.25rem; font-family: system-ui, sans-serif; }
.caveats { margin-bottom: 2rem; padding-left: 1rem; border-left: 3px solid #c98a1b; font-size: 0.9rem; }`;

/** The page has no script and needs no other file. This has the browser hold it to that. */
const CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";

export interface PageOptions {
  /** `drawFigure`, or in the editor the function that runs it in a worker. */
  draw: DrawFigure;
  /** Awaited between the pieces of the text, so that the editor can take input meanwhile. */
  pause?(): Promise<void> | undefined;
}

/** The answer with its caveats and sources, as one HTML file. */
export async function answerPage(answer: AnswerToSave, { draw, pause }: PageOptions): Promise<string> {
  const { title, text, caveats, sources, check: isUnverified } = answer;
  const found = piecesOf(text);
  let hasFormula = false;

  const finish = async (root: Root | Element | undefined) => {
    await pause?.();
    if (!root) return "";
    for (const element of elementsIn(root)) {
      const figure = element.data?.figure;
      const html = figure && (await draw(figure));
      hasFormula ||= figure?.kind === "formula" && html !== undefined;
      if (html) Object.assign(element, drawnFigure(element, figure, html));
    }
    decorate(root, isUnverified);
    return write(root.children);
  };
  const htmlOf = async (piece: Piece) => {
    const { kind, from, source, firstNumber } = piece;
    if (kind === "code") return write(h("pre", h("code", contentOf(piece).source)));
    if (kind === "text") return write(h("p.unparsed", source));
    if (kind === "markdown") {
      const before = definitionsFor(source, found.definitions);
      const root = hastOf(source, { before, firstNumber });
      for (const heading of elementsIn(root).filter(({ tagName }) => /^h\d$/.test(tagName))) {
        heading.properties.id = idAt(from + (heading.position?.start.offset ?? 0) - before.length);
      }
      return finish(root);
    }
    const { head, rows, columns } = tableOf(piece);
    const header = await finish(
      tablePartOf(hastOf(head, { before: definitionsFor(head, found.definitions) }), "thead"),
    );
    let body = "";
    for (const batch of batchesOf(rows, columns)) {
      const before = definitionsFor(batch.source, found.definitions) + head;
      body += await finish(tablePartOf(hastOf(batch.source, { before }), "tbody"));
    }
    return write(scrolling(t("Table"), h("table", h("thead", raw(header)), h("tbody", raw(body)))));
  };

  const parts: string[] = [];
  for (const piece of found.pieces) parts.push(await htmlOf(piece));
  const contents = contentsOf(text, found);
  if (contents) parts.splice(contents.after, 0, write(contentsElement(contents)));
  const formulaStyles = hasFormula ? (await import("../figures/formula-styles")).FORMULA_STYLES : "";

  const page = h("html", { lang: currentLanguage().tag }, [
    h("head", [
      h("meta", { charset: "utf-8" }),
      h("meta", { httpEquiv: "content-security-policy", content: CONTENT_POLICY }),
      h("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
      h("title", title),
      h("style", [PAGE_STYLES, formulaStyles, proseStyles].join("\n")),
    ]),
    h("body", [
      h("main", [
        caveats.length > 0 ? caveatsElement(caveats) : undefined,
        h("div.prose", { dir: "auto", lang: languageOf(text) }, raw(parts.join("\n"))),
        sources.length > 0 ? sourcesElement(sources) : undefined,
      ]),
    ]),
  ]);
  return `<!doctype html>\n${write(page)}\n`;
}

/** HTML that this file or a figure's library wrote. A model's own HTML is a text node by now. */
function raw(value: string): ElementContent[] {
  return [{ type: "raw", value }];
}

function write(nodes: RootContent | RootContent[]): string {
  return toHtml(nodes, { allowDangerousHtml: true });
}

const idAt = (offset: number) => `section-${offset}`;

function scrolling(label: string, content: Element | ElementContent[]): Element {
  return h("div.scrolls", { role: "group", ariaLabel: label, tabIndex: 0 }, content);
}

function drawnFigure(source: Element, figure: Figure, html: string): Element {
  switch (figure.kind) {
    case "code":
      return h("pre", h("code", raw(html)));
    case "formula":
      return figure.display ? { ...scrolling(t("Formula"), raw(html)), tagName: "span" } : h("span", raw(html));
    case "diagram":
      return h("figure", [
        scrolling(t("Diagram"), raw(html)),
        h("details", h("summary", t("Diagram source")), h("pre", source.children)),
      ]);
  }
}

/** Marks unverified links, and lets tables scroll. */
function decorate(parent: Root | Element, isUnverified: LinkCheck): void {
  const children = parent.children.flatMap((child): RootContent[] => {
    if (child.type !== "element") return [child];
    decorate(child, isUnverified);
    if (child.tagName === "table") return [scrolling(t("Table"), child)];
    const isMarked = child.tagName === "a" && isUnverified(String(child.properties.href));
    return isMarked ? [child, h("small.unverified", { title: UNVERIFIED_BECAUSE }, unverifiedMark())] : [child];
  });
  Object.assign(parent, { children });
}

function contentsElement({ entries, isOpen }: Contents): Element {
  const items = entries.map(({ from, source, isSubsection }) =>
    h(isSubsection ? "li.subsection" : "li", h("a", { href: `#${idAt(from)}` }, labelOf(source))),
  );
  const details = h("details", { open: isOpen }, h("summary", t("Contents")), h("ol", items));
  return h("nav.table-of-contents", { ariaLabel: t("Contents") }, details);
}

function caveatsElement(caveats: readonly string[]): Element {
  const items = caveats.map((caveat) => h("li", { dir: "auto" }, caveat));
  return h("section.caveats", { ariaLabel: t("Caveats") }, h("h3", t("Caveats")), h("ul", items));
}

function sourcesElement(sources: readonly Source[]): Element {
  const items = sources.map(shownSource).map(({ title, link, place }) => {
    const name = h("bdi", title);
    const linked = link ? h("a", { href: link, target: "_blank", rel: "noreferrer" }, name) : name;
    return h("li", linked, " ", place && h("small", place));
  });
  return h("section.prose", h("h2", t("Sources read")), h("ol.sources", items));
}
