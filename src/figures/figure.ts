/** A part of a text that a library draws. Until it is drawn, and if it cannot be, its source is shown. */
export type Figure =
  | { kind: "code"; source: string; language: string }
  | { kind: "diagram"; source: string }
  | { kind: "formula"; source: string; display: boolean };

/** Gives HTML that runs and loads nothing, or undefined if the figure is broken or too large. */
export type DrawFigure = (figure: Figure) => Promise<string | undefined>;
