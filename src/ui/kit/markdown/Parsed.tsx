import type { Element, Root } from "hast";
import { type Components, toJsxRuntime } from "hast-util-to-jsx-runtime";
import { type ComponentProps, createContext, memo, use } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import { t } from "../../../base/i18n";
import type { Stretch } from "../../../formats/answer-pieces";
import { elementsIn, hastOf, tablePartOf, UNVERIFIED_BECAUSE } from "../../../sharing/answer-hast";
import { markPositions, splitLines } from "../source-positions";
import { FigureView } from "./Figures";
import { Scrolls } from "./Scrolls";
import { TableTools } from "./TableTools";

/** Says which links to mark as unverified. */
export const UnverifiedLinks = createContext<(url: string) => boolean>(() => false);

type PropsOf<Tag extends "a" | "table" | "figure"> = ComponentProps<Tag> & { node?: Element };

function Link({ node: _, ...attributes }: PropsOf<"a">) {
  const isUnverified = use(UnverifiedLinks);
  return (
    <>
      <a {...attributes} />
      {isUnverified(attributes.href ?? "") && (
        <small className="unverified" title={UNVERIFIED_BECAUSE}>
          {` ${t("(unverified)")}`}
        </small>
      )}
    </>
  );
}

declare module "hast" {
  interface ElementData {
    tableSource?: string;
    shown?: { isInline: boolean; isUnfinished: boolean };
  }
}

const COMPONENTS: Partial<Components> = {
  a: Link,
  table: ({ node, ...attributes }: PropsOf<"table">) => (
    <>
      <TableTools source={node?.data?.tableSource ?? ""} />
      <Scrolls label={t("Table")} hint={t("Scroll sideways for more columns")}>
        <table {...attributes} />
      </Scrolls>
    </>
  ),
  figure({ node, children, ...marks }: PropsOf<"figure">) {
    const { figure, shown } = node?.data ?? {};
    if (!figure || !shown) return children;
    return (
      <FigureView figure={figure} {...shown} {...marks}>
        {children}
      </FigureView>
    );
  },
};

interface ParsedProps extends Stretch {
  before: string;
  firstNumber?: number;
  /** Shows only the rows of this part of a table. */
  tablePart?: "thead" | "tbody";
  withSourcePositions?: boolean;
  /** It is the end of a text that is still arriving. */
  isGrowing?: boolean;
}

/** A piece of a text. Its props are plain values, so it is parsed again only when its own source changes. */
export const Parsed = memo(function Parsed(props: ParsedProps) {
  const { from, source, before, firstNumber, tablePart, withSourcePositions, isGrowing } = props;
  const shift = from - before.length;
  const prepare = withSourcePositions ? splitLines(before + source) : undefined;
  const whole = hastOf(source, { before, firstNumber, prepare });
  const root: Root = tablePart ? { type: "root", children: tablePartOf(whole, tablePart)?.children ?? [] } : whole;
  if (withSourcePositions) markPositions(root, before + source, shift);
  for (const element of elementsIn(root)) {
    const { tagName, data, position } = element;
    if (/^h\d$/.test(tagName)) element.properties.dataHeading = shift + (position?.start.offset ?? 0);
    if (tagName === "table")
      element.data = { tableSource: (before + source).slice(position?.start.offset, position?.end.offset) };
    if (!data?.figure) continue;
    const isLast = (position?.end.offset ?? 0) >= before.length + source.trimEnd().length;
    data.shown = { isInline: tagName === "span", isUnfinished: Boolean(isGrowing) && isLast };
    element.tagName = "figure";
  }
  return toJsxRuntime(root, { Fragment, jsx, jsxs, components: COMPONENTS, passNode: true });
});
