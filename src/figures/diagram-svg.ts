import { preprocess } from "@mermaid-js/core/preprocess";
import { createMermaid } from "@mermaid-js/mermaid-base";
import { mendedDiagram } from "./mended-diagram";

export type DiagramTheme = "light" | "dark";

export interface DiagramSvg {
  svg: string;
  width: number;
  height: number;
}

const KINDS = {
  flowchart: async () => (await import("@mermaid-js/diagram-flowchart")).flowchart,
  sequence: async () => (await import("@mermaid-js/diagram-sequence")).sequence,
  state: async () => (await import("@mermaid-js/diagram-state")).state,
  class: async () => (await import("@mermaid-js/diagram-class")).classDiagram,
  er: async () => (await import("@mermaid-js/diagram-er")).er,
  gantt: async () => (await import("@mermaid-js/diagram-gantt")).gantt,
  pie: async () => (await import("@mermaid-js/diagram-pie")).pie,
  mindmap: async () => (await import("@mermaid-js/diagram-mindmap")).mindmap,
  timeline: async () => (await import("@mermaid-js/diagram-timeline")).timeline,
  xychart: async () => (await import("@mermaid-js/diagram-xychart")).xychart,
  quadrantChart: async () => (await import("@mermaid-js/diagram-quadrant")).quadrant,
};

const THEMES = {
  light: { theme: "default", themeVariables: { critBkgColor: "#ffd9d6", critBorderColor: "#b42020" } },
  dark: { theme: "dark", themeVariables: { critBkgColor: "#6b1f1f", critBorderColor: "#ff8a85" } },
} as const;

/** A column of text, on screen or on paper. Mermaid turns a flowchart that is much wider to run downwards. */
const PAGE_WIDTH = 720;

/** More than anyone can read in one picture, and few enough to lay out in a second or two. */
const LIMITS = { maxSourceLength: 20_000, maxNodes: 200, maxEdges: 300, maxDepth: 10, maxOutputLength: 500_000 };

/** A tag that links, loads or runs something. Labels cannot match, since their `<` is escaped. */
const ACTIVE_TAG = /<(?:a|image|script|foreignObject)\b|<[^>]*(?:href="(?!#)|url\((?!#))/i;

const mermaid = createMermaid();
const registered = mermaid.registerPlugins(Object.entries(KINDS).map(([id, loader]) => ({ id, loader })));

/**
 * Draws a Mermaid diagram with no DOM. The SVG has plain text and literal colours, so that other programs can show it.
 * Undefined if the diagram is broken, too large or of another kind.
 */
export async function diagramSvg(source: string, theme: DiagramTheme): Promise<DiagramSvg | undefined> {
  await registered;
  const drawn = await draw(source, theme);
  if (drawn || source.length > LIMITS.maxSourceLength) return drawn;
  const mended = mendedDiagram(source);
  return mended === source ? undefined : draw(mended, theme);
}

async function draw(source: string, theme: DiagramTheme): Promise<DiagramSvg | undefined> {
  try {
    const { svg, width, height } = await mermaid.render("diagram", withoutSettings(source), {
      availableWidth: PAGE_WIDTH,
      config: {
        ...THEMES[theme],
        securityLevel: "strict",
        deterministic: true,
        linkSchemes: [],
        output: { cssVariables: false },
        limits: LIMITS,
        gantt: { useWidth: PAGE_WIDTH },
      },
    });
    const sized = withFewerDates(svg).replace('width="100%"', `width="${width}" height="${height}"`);
    return ACTIVE_TAG.test(sized) ? undefined : { svg: sized, width, height };
  } catch {
    return undefined;
  }
}

/** Directives and front matter can set a theme and add CSS. Only the title is kept. */
function withoutSettings(source: string): string {
  const { bodyStart, frontMatter, directives } = preprocess(source);
  const ranges = directives.map(({ range }) => range).filter(({ start }) => start >= bodyStart);
  const starts = [bodyStart, ...ranges.map(({ end }) => end)];
  const body = starts.map((start, index) => source.slice(start, ranges[index]?.start)).join("");
  return frontMatter?.title ? `---\ntitle: ${JSON.stringify(frontMatter.title)}\n---\n${body}` : body;
}

const DATE_LABEL = /<text[^>]*>\d{4}-\d\d-\d\d<\/text>/g;
const MAX_DATES = 8;

/** Mermaid labels every tick of a Gantt chart's axis, even where the dates then overlap. */
function withFewerDates(svg: string): string {
  if (!svg.includes('aria-roledescription="gantt"')) return svg;
  const step = Math.ceil((svg.match(DATE_LABEL)?.length ?? 0) / MAX_DATES);
  let index = 0;
  return svg.replace(DATE_LABEL, (label) => (index++ % step === 0 ? label : ""));
}
