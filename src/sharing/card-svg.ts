import { t, translate } from "../base/i18n";
import { excerpt } from "../base/text";
import { CARD } from "../layout/card-box";
import type { Placed } from "../layout/groups";
import { type Plan, type Subtask, shownTitleOf } from "../plan/schema";
import { COLOURS } from "./palette";
import { cardStatusOf, type ExportedState, STATE_LABELS, type Status } from "./status";
import { element, type Markup, textLines } from "./svg-markup";
import { plainText } from "./untrusted-markdown";
import { widthOf } from "./wrap-text";

/** `sign` is drawn in the circle before the state's label, so that states are distinguishable in greyscale. */
const STYLES: Record<ExportedState, { ink: string; fill: string; stroke: string; sign?: string }> = {
  todo: { ink: "#56637a", fill: COLOURS.paper, stroke: "#c2c7d0" },
  running: { ink: "#1a62d6", fill: "#f1f6fd", stroke: "#1a62d6", sign: "M0,-3v3l2,1.2" },
  done: { ink: "#13773d", fill: "#f1f7f3", stroke: "#9cc6ae", sign: "M-2.2,0.2l1.5,1.5l3,-3.2" },
  abandoned: { ink: COLOURS.muted, fill: COLOURS.frame, stroke: "#b4b5bb", sign: "M-2,2l4,-4" },
  failed: { ink: "#b42020", fill: "#fbf2f2", stroke: "#dfa1a1", sign: "M-2,2l4,-4M-2,-2l4,4" },
};

const PADDING = 12;
const INNER = { x: PADDING, width: CARD.width - 2 * PADDING };
/** Lines shared by the name and the text below it. The name has priority, since an image cannot be clicked for more. */
const LINES = 4;
const FOOTER_Y = CARD.height - 14;
const SMALL = { size: 11 };
const PREVIEW_LENGTH = 400;

/** Clips text to its card, in case the viewer's fonts are wider than estimated. */
export const CARD_CLIP = element("clipPath", { id: "card" }, element("rect", { x: 4, ...CARD, width: CARD.width - 8 }));

/** A card names its group unless it is `framed`. */
export function cardSvg(plan: Plan, card: Subtask & Placed, framed: boolean): Markup {
  const status = cardStatusOf(plan, card);
  const { fill, stroke } = STYLES[status.state];
  const dropped = status.state === "abandoned";
  const name = textLines(
    shownTitleOf(card),
    {
      ...INNER,
      y: 24,
      font: { size: 13.5, bold: true },
      fill: dropped ? COLOURS.muted : COLOURS.ink,
      lines: LINES,
      leading: 18,
    },
    { "text-decoration": dropped ? "line-through" : undefined },
  );
  const below = { y: 26 + 18 * name.length, lines: LINES - name.length, leading: 16 };
  const text = textLines(previewOf(card), { ...INNER, ...below, font: { size: 12 }, fill: COLOURS.muted });
  const aside = card.state === "DONE" && card.sampleOutcome ? t("Sample") : framed ? undefined : card.group?.at(-1);
  return element(
    "g",
    { class: "subtask", transform: `translate(${card.position.x} ${card.position.y})` },
    element("title", {}, excerpt(shownTitleOf(card), PREVIEW_LENGTH)),
    element("rect", { ...CARD, rx: 12, fill, stroke, "stroke-dasharray": dropped ? "4 3" : undefined }),
    element("g", { "clip-path": "url(#card)" }, name, text, footer(status, aside)),
  );
}

function previewOf({ state, reason, outcome, description = "" }: Subtask): string {
  if (state === "ABANDONED" && reason) return translate(reason);
  return state === "DONE" && outcome ? plainText(outcome.slice(0, PREVIEW_LENGTH)) : description;
}

function footer({ state, badge, plainBadge: quiet }: Status, aside = ""): Markup[] {
  const { ink, sign } = STYLES[state];
  const font = { ...SMALL, bold: true };
  const wordAt = PADDING + 18;
  const badgeAt = wordAt + widthOf(STATE_LABELS[state], font) + 8;
  const badgeWidth = badge ? widthOf(badge, SMALL) + 14 : 0;

  const right = CARD.width - PADDING;
  const line = { y: FOOTER_Y, width: INNER.width, font: SMALL };
  return [
    element(
      "g",
      { transform: `translate(${PADDING + 6} ${FOOTER_Y - 4})`, fill: "none", stroke: ink, "stroke-width": 1.2 },
      element("circle", { r: 5.4 }),
      sign && element("path", { d: sign }),
    ),
    textLines(STATE_LABELS[state], { ...line, x: wordAt, font, fill: ink }),
    badge
      ? [
          element("rect", {
            x: badgeAt,
            y: FOOTER_Y - 13,
            width: badgeWidth,
            height: 18,
            rx: 4,
            fill: quiet ? COLOURS.wash : COLOURS.noticeWash,
          }),
          ...textLines(
            badge,
            { ...line, x: badgeAt + badgeWidth / 2, fill: quiet ? COLOURS.muted : COLOURS.notice },
            { "text-anchor": "middle" },
          ),
        ]
      : [],
    textLines(
      aside,
      { ...line, x: right, width: right - badgeAt - badgeWidth - 6, fill: COLOURS.muted },
      { "text-anchor": "end" },
    ),
  ].flat();
}
