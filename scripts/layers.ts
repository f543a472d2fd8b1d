import { posix } from "node:path";
import { parseSync } from "vite";

const under = (parent: string, folders: string[]) => folders.map((folder) => `${parent}/${folder}`);

const CORE = [
  ...["base", "locales", "plan", "layout", "formats", "llm"],
  ...under("engine", ["journal", "status", "reading", "executors", "scheduler"]),
  "tools",
  "workers",
  ...under("planning", ["replies", "prompts", "planner", "checks", "revising", "policies", "exploring"]),
  ...["planning", "insights", "figures", "sharing"],
  ...under("external", ["supervision", "following", "notebook", "review"]),
  "library",
  "protocol",
];

const UI = [
  ...["kit", "editor"],
  ...under("settings", ["models", "mcp", "tools"]),
  ...under("views", ["canvas", "outline", "palette", "clipboard", "inspector"]),
  ...under("running", ["requests", "run", "strategy", "estimate", "rehearsal", "budget", "rerun"]),
  ...under("running", ["tool-calls", "rows", "timeline", "notifications", "coding/watch", "coding/review"]),
  ...under("planning", [
    "background",
    "findings",
    "exploring",
    "reshape",
    "proposals",
    "revise",
    "questions",
    "sections",
  ]),
  "running/coding",
  "running/answer",
  ...under("library", ["import", "sharing", "list", "templates", "versions"]),
  ...under("external", ["supervision", "review", "agent", "follow"]),
  ...under("app", ["commands", "inspector", "start", "settings"]),
  "app",
];

const BROWSER = ["browser", ...under("ui", UI), "main.tsx"];

const NODE = ["node", "cli", "api"];

/** The folders of `src`. Each may import only those before it, and the browser and Node sides never import each other. */
const LAYERS = [...CORE, ...BROWSER, ...NODE];

/** The most specific layer that holds a file, given by its path from `src`. */
function layerOf(path: string): string | undefined {
  const holding = LAYERS.filter((layer) => `${path}/`.startsWith(`${layer}/`));
  return holding.sort((a, b) => b.length - a.length)[0];
}

function mayImport(from: string, to: string): boolean {
  if (NODE.includes(from) && BROWSER.includes(to)) return false;
  // The package's entry must not pull in the command line.
  if (from === "api" && to === "cli") return false;
  return LAYERS.indexOf(to) <= LAYERS.indexOf(from);
}

/** Static, type-only and dynamic imports, and re-exports. */
function importsOf(path: string, code: string): string[] {
  const { staticImports, staticExports, dynamicImports } = parseSync(path, code).module;
  return [
    ...staticImports.map(({ moduleRequest }) => moduleRequest.value),
    ...staticExports.flatMap(({ entries }) => entries.flatMap(({ moduleRequest }) => moduleRequest?.value ?? [])),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => code.slice(start + 1, end - 1)),
  ];
}

/** What is wrong with one source file's place or imports. `path` is relative to `src`. */
export function layerViolations(path: string, code: string): string[] {
  const from = layerOf(path);
  if (!from) return [`${path} is in no layer. Add its folder to scripts/layers.ts.`];
  return importsOf(path, code).flatMap((specifier) => {
    const imported = posix.join(posix.dirname(path), specifier);
    // Packages, and files outside `src` such as package.json, are in no layer.
    if (!specifier.startsWith(".") || imported.startsWith("..")) return [];
    const to = layerOf(imported);
    return to && mayImport(from, to) ? [] : `${path} imports ${imported}, but ${from} may not import ${to ?? "that"}.`;
  });
}
