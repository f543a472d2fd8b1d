import { detectFlowchart } from "@mermaid-js/diagram-flowchart/language";
import { memo } from "../base/memo";
import { msg } from "../base/messages";
import { excerpt } from "../base/text";
import { uniqueNamer } from "../base/unique-namer";
import type { Parts, Source } from "./format";
import { ancestorsOf, type Block, type Outline, outlineOf } from "./markdown-outline";
import { isWorkHeading } from "./markdown-steps";
import { taskBlocksOf } from "./markdown-task-blocks";
import { dedented, plainText } from "./markdown-text";
import { choosePart } from "./parts";

export interface Diagram {
  name: string;
  text: string;
  /** How many lines of the file come before it. */
  offset: number;
  heading?: Block;
}

const TEXT_PART = msg("The tasks in the text");
const HEADER = /^([ \t]*)(graph|flowchart(?:-elk)?)(?:[ \t]+(TB|TD|BT|LR|RL)\b|(?=[ \t]*(?:;|$)))/im;
const ABOUT_ORDER = /dependenc|critical path|\bDAG\b|依[赖賴存]/i;

/** The flowcharts in a file: the whole file, or those in its code fences. */
export const diagramsOf = memo((source: Source): Diagram[] => {
  if (!HEADER.test(source.text)) return [];
  const whole = asFlowchart(source.text);
  if (whole) return [{ name: "Flowchart", text: whole, offset: 0 }];
  const { fences, blocks } = outlineOf(source);
  const once = uniqueNamer(new Set([TEXT_PART]));
  const headings = blocks.filter(({ kind }) => kind === "heading");
  let above = -1;
  return fences.flatMap((fence) => {
    const text = /^(?:mermaid|mmd)?$/.test(fence.language) && asFlowchart(dedented(fence.text.split("\n"), () => true));
    while ((headings[above + 1]?.first ?? fence.first) < fence.first) above++;
    const heading = headings[above];
    return text
      ? {
          name: once(excerpt(plainText(heading?.text ?? ""), 80) || "Flowchart"),
          text,
          offset: fence.first + 1,
          heading,
        }
      : [];
  });
});

function asFlowchart(typed: string): string | undefined {
  const usual = (_: string, indent: string, keyword: string, direction = "") =>
    `${indent}${keyword.toLowerCase()} ${direction.toUpperCase()}`.trimEnd();
  const text = typed.replace(HEADER, usual);
  // Only comments and settings come before the header, so the rest need not be looked at.
  const header = HEADER.exec(text);
  if (!header || !detectFlowchart(text.slice(0, header.index + header[0].length))) return undefined;
  // The parser rejects trailing spaces after a subgraph's title.
  return text
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n");
}

/** The parts that the user can choose from: each diagram, and the tasks in the text. Undefined if there is no diagram. */
export function chooseDiagram(source: Source, readAs?: "diagram" | "text"): Parts | undefined {
  const diagrams = diagramsOf(source);
  const [first] = diagrams;
  if (!first || source.leniency) return undefined;
  const names = diagrams.map(({ name }) => name);
  const outline = first.offset > 0 ? outlineOf(source) : undefined;
  const tasks = outline ? taskBlocksOf(outline).tasks : [];
  if (!outline || tasks.length === 0) return readAs === "text" ? undefined : choosePart("diagram", names, source.part);
  const usual = (readAs ? readAs === "diagram" : isTheSubject(first, outline, tasks)) ? first.name : TEXT_PART;
  return choosePart("part", [...names, TEXT_PART], source.part, usual);
}

export function isDiagramChosen(source: Source): boolean {
  try {
    return ![undefined, TEXT_PART].includes(chooseDiagram(source)?.chosen);
  } catch {
    // The requested part does not exist. Let `read` throw the error that lists the parts.
    return true;
  }
}

/** Whether the file is about its diagram, and not a plan that has one as an illustration. */
function isTheSubject({ heading, offset }: Diagram, { blocks }: Outline, tasks: readonly Block[]): boolean {
  const title = blocks.find(({ kind }) => kind === "heading");
  if (title && ABOUT_ORDER.test(title.text)) return true;
  if (tasks.some(({ box }) => box !== undefined)) return false;
  if (ABOUT_ORDER.test(heading?.text ?? "") && offset < (tasks[0]?.first ?? 0)) return true;
  return !tasks.some(
    (task) => task.kind === "heading" || task.kind === "label" || ancestorsOf(task).some(isWorkHeading),
  );
}
