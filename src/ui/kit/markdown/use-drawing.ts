import { useEffect, useState } from "react";
import { english } from "../../../base/format-message";
import { drawFigureInWorker } from "../../../browser/figures";
import type { Figure } from "../../../figures/figure";

interface Drawing {
  /** Undefined if the figure could not be drawn. */
  html?: string;
}

/** Kept so that a figure does not flash as source when its text finishes streaming or is opened again. */
const finished = new Map<string, Drawing>();
const MAX_KEPT = 2000;

let formulaStyles: Promise<void> | undefined;

async function addFormulaStyles(): Promise<void> {
  const { FORMULA_STYLES } = await import("../../../figures/formula-styles");
  // Outside a layer, it would win over the editor's own rules for formulas.
  document.head.appendChild(document.createElement("style")).textContent = english("@layer base '{'{styles}'}'", {
    styles: FORMULA_STYLES,
  });
}

async function draw(figure: Figure): Promise<Drawing> {
  if (figure.kind === "formula") formulaStyles ??= addFormulaStyles();
  const [html] = await Promise.all([drawFigureInWorker(figure), figure.kind === "formula" && formulaStyles]);
  return { html };
}

/** Undefined until the figure is drawn, and for no figure. */
export function useDrawing(figure: Figure | undefined): Drawing | undefined {
  const key = figure && JSON.stringify(figure);
  const [latest, setLatest] = useState<{ key: string; drawing: Drawing }>();
  const drawing = key ? (latest?.key === key ? latest.drawing : finished.get(key)) : undefined;
  useEffect(() => {
    if (!key || drawing) return;
    let isCurrent = true;
    void draw(JSON.parse(key))
      .catch((): Drawing => ({}))
      .then((drawn) => {
        if (finished.size >= MAX_KEPT) finished.clear();
        if (drawn.html) finished.set(key, drawn);
        if (isCurrent) setLatest({ key, drawing: drawn });
      });
    return () => {
      isCurrent = false;
    };
  }, [key, drawing]);
  return drawing;
}
