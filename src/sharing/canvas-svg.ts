import inter from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?inline";
import { currentLanguage, t, translate } from "../base/i18n";
import { excerpt, firstLines } from "../base/text";
import { answerCaveats } from "../engine/status/caveats";
import { progressOf } from "../engine/status/progress";
import { type Box, boundingBox, cardAt, type Size } from "../layout/card-box";
import { placeMissing } from "../layout/free-space";
import { type Frame, framesOf, groupKeysOf, placedAmong, titleOfFrame } from "../layout/groups";
import { graphOf } from "../plan/graph";
import { type Plan, shownTitleOf } from "../plan/schema";
import { arrowsSvg } from "./arrows-svg";
import { CARD_CLIP, cardSvg } from "./card-svg";
import { COLOURS } from "./palette";
import { element, type Markup, textLines } from "./svg-markup";
import { languageOf } from "./text-language";
import { widthOf } from "./wrap-text";

export interface Drawing extends Size {
  svg: string;
}

const MARGIN = 32;
const MIN_WIDTH = 360;
const HEADING = { font: { size: 20, bold: true }, lines: 2, leading: 26 };
const CAVEAT = { font: { size: 12 }, lines: 3, leading: 17 };
const MAX_CAVEATS = 8;
const FONTS = "Inter, 'Helvetica Neue', Arial, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif";
// An SVG image cannot load resources, so the font is embedded. Without `swap`, a browser may draw no text at all.
const FONT_FACE = `@font-face{font-family:Inter;font-weight:100 900;font-display:swap;src:url(${inter})}`;

/** Draws the whole plan with every group unfolded. Uses only shapes and text, so that any program can open it. */
export function canvasSvg(plan: Plan): Drawing {
  const positions = placeMissing(plan);
  const cards = placedAmong(
    plan.subtasks.map((card) => ({ ...card, position: card.position ?? positions.get(card.id) })),
  );
  const frames = framesOf(cards);
  const arrows = arrowsSvg(
    cards,
    Array.from(frames.values(), ({ box }) => titleOfFrame(box)),
  );
  const boxes = [...cards.map(({ position }) => cardAt(position)), ...Array.from(frames.values(), ({ box }) => box)];
  const whole: Box = boundingBox(
    boxes.length > 0 ? [...boxes, ...arrows.extents] : [{ x: 0, y: 0, width: 0, height: 0 }],
  );

  const column = { x: MARGIN, width: Math.max(MIN_WIDTH, whole.width) };
  const title = textLines(
    shownTitleOf(plan),
    { ...column, ...HEADING, y: MARGIN + 16, fill: COLOURS.ink },
    { x: MARGIN, "text-anchor": undefined },
  );
  const progressAt = MARGIN + 12 + title.length * HEADING.leading;
  const caveats: Markup[] = [];
  for (const caveat of listedCaveats(plan)) {
    const y = progressAt + 22 + caveats.length * CAVEAT.leading;
    caveats.push(...textLines(caveat, { ...column, ...CAVEAT, y, fill: COLOURS.notice }));
  }
  const top = progressAt + (caveats.length > 0 ? 6 + caveats.length * CAVEAT.leading : 0) + (cards.length > 0 ? 28 : 0);
  const size = { width: Math.ceil(column.width + 2 * MARGIN), height: Math.ceil(top + whole.height + MARGIN) };
  const { xml } = element(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      ...size,
      viewBox: `0 0 ${size.width} ${size.height}`,
      "xml:lang": languageOf(shownTitleOf(plan)) || currentLanguage().tag,
      "font-family": FONTS,
      // Hinted glyphs change width with zoom, and would overflow the lines as they were wrapped.
      "text-rendering": "geometricPrecision",
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    },
    element("title", {}, excerpt(shownTitleOf(plan), 400)),
    element("defs", {}, CARD_CLIP),
    element("rect", { ...size, fill: COLOURS.paper }),
    title,
    textLines(progressText(plan), { ...column, y: progressAt, font: { size: 13 }, fill: COLOURS.muted }),
    caveats,
    element(
      "g",
      { transform: `translate(${MARGIN - whole.x} ${top - whole.y})` },
      Array.from(frames.values(), (frame) => frameSvg(plan, frame)),
      arrows.lines,
      arrows.labels,
      cards.map((card) => cardSvg(plan, card, frames.has(groupKeysOf(card).at(-1) ?? ""))),
    ),
    element("style", {}, FONT_FACE),
  );
  return { ...size, svg: `<?xml version="1.0" encoding="UTF-8"?>\n${xml}` };
}

function progressText(plan: Plan, subtasks = plan.subtasks): string {
  const { done, total, caveats } = progressOf(plan, subtasks);
  if (done === 0) return t("{count, plural, one {# subtask} other {# subtasks}}", { count: total });
  return t("{done} of {total} done{caveats, plural, =0 {} one {, with # caveat} other {, with # caveats}}", {
    done,
    total,
    caveats: caveats ?? 0,
  });
}

function listedCaveats(plan: Plan): string[] {
  const all = plan.subtasks.some(({ state, outcome }) => state === "DONE" && outcome) ? answerCaveats(plan) : [];
  return firstLines(all.map(translate), MAX_CAVEATS, (count) =>
    t("And {count, plural, one {# more caveat} other {# more caveats}}.", { count }),
  );
}

function frameSvg(plan: Plan, { path, members, box }: Frame): Markup {
  const subtasks = members.flatMap(({ id }) => graphOf(plan).get(id) ?? []);
  const progress = progressText(plan, subtasks);
  const small = { size: 12 };
  const line = { x: box.x + 16, y: box.y + 27, width: box.width - 32 };
  const width = line.width - widthOf(progress, small) - 12;
  return element(
    "g",
    { class: "group" },
    element("rect", { ...box, rx: 18, fill: COLOURS.frame, stroke: COLOURS.frameLine }),
    textLines(path.at(-1) ?? "", { ...line, width, font: { size: 13.5, bold: true }, fill: COLOURS.ink }),
    textLines(
      progress,
      { ...line, x: line.x + line.width, font: small, fill: COLOURS.muted },
      { "text-anchor": "end" },
    ),
  );
}
