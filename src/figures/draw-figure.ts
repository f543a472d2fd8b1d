import type { DrawFigure } from "./figure";

/** A library is loaded only when a figure needs it. The page calls this in a worker. */
export const drawFigure: DrawFigure = async (figure) => {
  switch (figure.kind) {
    case "code":
      return (await import("./code-html")).codeHtml(figure.source, figure.language);
    case "diagram":
      return (await import("./diagram-html")).diagramHtml(figure.source);
    case "formula":
      return (await import("./formula-html")).formulaHtml(figure.source, figure.display);
  }
};
