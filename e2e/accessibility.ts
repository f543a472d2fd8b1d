import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect } from "@playwright/test";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
/** The theme is CSS alone and sets only colours, so no other rule can tell dark from light. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

export const PHONE = { width: 360, height: 740 };
export const DESKTOP = { width: 1360, height: 800 };

/** Contrast takes four fifths of axe's time, so text is not measured again where the same paints have passed. */
const passedPaints = new Set();

/** Runs in the page. Returns the violations, and the paints of the text that has passed. */
async function runAxe({ runOnly, known }) {
  // Two frames, so that the page has responded to a new width or theme.
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));

  const layers = new Map();
  const layerOf = (element) => {
    if (!layers.has(element)) {
      const { backgroundColor: colour, backgroundImage: image, opacity, mixBlendMode } = getComputedStyle(element);
      const blends = opacity !== "1" || mixBlendMode !== "normal";
      const paints = blends || image !== "none" || colour !== "rgba(0, 0, 0, 0)";
      const paint = paints ? `${[colour, image, opacity, mixBlendMode]};` : "";
      layers.set(element, { paint, blends, opaque: !/^rgba|\//.test(colour) });
    }
    return layers.get(element);
  };
  /** The paint of each element, from the top one down to the last that can show through. */
  const paintOf = (elements) => {
    const all = elements.map(layerOf);
    const last = all.some(({ blends }) => blends) ? -1 : all.findIndex(({ opaque }) => opaque);
    return all.reduce((text, { paint }, at) => (last < 0 || at <= last ? text + paint : text), "");
  };
  const lineageOf = (element) => (element ? [element, ...lineageOf(element.parentElement)] : []);
  /** All that contrast depends on: the text's own style, its ancestors, and whatever is drawn over and under it. */
  const paintsOf = (element) => {
    const { webkitTextFillColor, textShadow, fontSize, fontWeight } = getComputedStyle(element);
    // Only text of 14 points or more can be held to a lower ratio.
    const font = Number.parseFloat(fontSize) < 18 ? "small" : [fontSize, fontWeight];
    const stack = axe.commons.dom.getElementStack(element);
    const at = Math.max(0, stack.indexOf(element));
    const around = [lineageOf(element), stack.slice(0, at), stack.slice(at)].map(paintOf);
    return [webkitTextFillColor, textShadow, font, ...around].join("|");
  };

  const rule = axe.utils.getRule("color-contrast");
  const { matches } = rule;
  const measured = new Map();
  rule.matches = (element, ...rest) => {
    // axe passes text that is out of sight without measuring it.
    if (!matches(element, ...rest) || !axe.commons.dom.isVisibleOnScreen(element)) return false;
    const paints = paintsOf(element);
    return !known.includes(paints) && Boolean(measured.set(element, paints));
  };
  const resultTypes = ["violations", "incomplete"];
  // No rule that runs reads the style sheets, which axe would otherwise copy each time.
  const preload = { assets: ["media"] };
  const { violations, incomplete } = await axe.run({
    runOnly,
    resultTypes,
    preload,
    selectors: false,
    elementRef: true,
  });
  rule.matches = matches;

  for (const { nodes } of [...violations, ...incomplete]) for (const { element } of nodes) measured.delete(element);
  return {
    violations: violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    passed: [...measured.values()],
  };
}

async function axeViolations(page, runOnly?) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(`${AXE}; null`);
  const { violations, passed } = await page.evaluate(runAxe, { runOnly, known: [...passedPaints] });
  for (const paints of passed) passedPaints.add(paints);
  return violations;
}

/** The page passes axe, and fits the screen's width. */
export async function expectAccessible({ page }) {
  const at = `at ${page.viewportSize().width} px`;
  expect(await axeViolations(page), at).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), `overflow ${at}`).toBe(0);
}

export async function expectAccessibleInBothThemes({ page }) {
  await expectAccessible({ page });
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await axeViolations(page, COLOUR_RULES), "in the dark theme").toEqual([]);
  await page.emulateMedia({ colorScheme: "light" });
}

/** The page is accessible in both themes, and at the width of a desktop and of a phone. It is left at its own width. */
export async function expectAccessibleInEveryLook({ page }) {
  const size = page.viewportSize();
  await expectAccessibleInBothThemes({ page });
  await page.setViewportSize(size.width === PHONE.width ? DESKTOP : PHONE);
  await expectAccessible({ page });
  await page.setViewportSize(size);
}
