import { type Endpoint, expose } from "comlink";
import { setLanguage } from "../base/i18n";
import type { DiagramTheme } from "../figures/diagram-svg";
import { drawFigure } from "../figures/draw-figure";

const drawing = {
  setLanguage,
  figure: drawFigure,
  tokens: async (code: string, language: string) => (await import("../figures/code-tokens")).codeTokens(code, language),
  diagram: async (source: string, theme: DiagramTheme) =>
    (await import("../figures/diagram-svg")).diagramSvg(source, theme),
};

export type Drawing = typeof drawing;

expose(drawing, self as Endpoint);
