import { decodeEntities } from "@mermaid-js/core/parser-kit";
import {
  type FlowModel,
  type FlowModelEdge,
  type FlowVertex,
  parseFlowchart,
} from "@mermaid-js/diagram-flowchart/language";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { checkCountLimit, LIMITS, nestingTooDeep } from "../plan/limits";
import type { Draft, Format, Item, Source } from "./format";
import { plainText } from "./markdown-text";
import { chooseDiagram, type Diagram, diagramsOf, isDiagramChosen } from "./mermaid-diagrams";
import { STATE_CLASSES, writeFlowchart } from "./mermaid-writer";
import { lineAt } from "./source";

/** The parser counts a subgraph that an arrow touches as a node, and an arrow as often as it is repeated. */
const CAPS = { maxNodes: LIMITS.subtasks * 2, maxEdges: LIMITS.dependencies * 2, maxDepth: LIMITS.nesting };
/** The parser builds a tree of the whole text before it counts anything. */
const MAX_STATEMENTS = LIMITS.dependencies * 10;
const BETWEEN_STATEMENTS = /[-=.~]{2,}|[&;\n]/;
const TAG =
  /<\/?(?:[abiu]|big|center|code|div|em|font|h\d|img|p|small|span|strong|su[bp])(?:\s[^<>]*)?\/?>|\bfa[bklrs]?:fa-[\w-]+/gi;
const LONG_NAME = 60;

/** A flowchart, alone or in a Markdown file. Nodes are subtasks, subgraphs groups, and arrows dependencies. */
export const mermaid: Format = {
  name: "mermaid",
  title: "Mermaid",
  recognises: isDiagramChosen,
  read,
  write: writeFlowchart,
};

function read(source: Source): Draft {
  const parts = chooseDiagram(source, "diagram");
  const diagram = diagramsOf(source).find(({ name }) => name === parts?.chosen);
  if (!diagram) throw new Refusal(msg('It has no Mermaid flowchart. One starts with a line such as "flowchart TD".'));
  const { model, lines } = parse(diagram);
  const titles = new Map(
    model.subgraphs.map(({ id, title, labelType }) => [id, linesOf(title, labelType).join(" ") || id]),
  );
  const owners = new Map(model.subgraphs.flatMap(({ id, nodes }) => nodes.map((node) => [node, id])));
  const linked = new Set(model.edges.flatMap(({ start, end }) => [start, end]));
  // The parser creates a node for a leftover `style` line whose node was deleted.
  const isLeftOver = ({ id, type, styles }: FlowVertex) =>
    styles.length > 0 && !type && !linked.has(id) && !owners.has(id);
  const nodes = model.vertices.filter((node) => !titles.has(node.id) && !isLeftOver(node));
  checkCountLimit("subtasks", nodes.length);

  const members = new Map<string, string[]>(nodes.map(({ id }) => [id, [id]]));
  const items = new Map(
    nodes.map((node) => {
      const path = new Set<string>();
      for (let id = owners.get(node.id); id !== undefined && !path.has(id); id = owners.get(id)) {
        if (path.add(id).size > LIMITS.nesting) throw nestingTooDeep();
        if (!members.get(id)?.push(node.id)) members.set(id, [node.id]);
      }
      const group = [...path].reverse().map((id) => titles.get(id) ?? id);
      const line = lines.get(node.id) ?? diagram.offset + 1;
      return [node.id, { ...itemOf(node), group, dependsOn: [] as string[], lines: [line, line] as const }];
    }),
  );
  const arrows = model.edges.filter(isArrow);
  let pairs = 0;
  for (const { start, end } of new Map(arrows.map((arrow) => [`${arrow.start} ${arrow.end}`, arrow])).values()) {
    const [before, after] = [members.get(start) ?? [], members.get(end) ?? []];
    const inBoth = new Set(start === end && items.has(start) ? [] : before);
    // An arrow between a subgraph and its own member adds no dependency to that member.
    for (const id of after.filter((id) => !inBoth.has(id))) {
      pairs += before.length;
      checkCountLimit("dependencies", pairs / 2);
      items.get(id)?.dependsOn.push(...before);
    }
  }
  const [undirected, labelled] = [model.edges.length - arrows.length, arrows.filter(({ text }) => text).length];
  return {
    plan: { name: model.title || model.accTitle || (diagram.heading && diagram.name), description: model.accDescr },
    items: [...items.values()],
    parts,
    leftOut: [
      ...(undirected > 0
        ? [
            msg("{count, plural, one {# link} other {# links}} with no arrowhead, or with one at each end.", {
              count: undirected,
            }),
          ]
        : []),
      ...(labelled > 0
        ? [
            msg(
              "The text on {count, plural, one {# arrow} other {# arrows}}. An arrow leads from what comes first to what waits for it.",
              { count: labelled },
            ),
          ]
        : []),
    ],
  };
}

function parse({ text, offset }: Diagram): { model: FlowModel; lines: Map<string, number> } {
  if (text.split(BETWEEN_STATEMENTS, MAX_STATEMENTS + 1).length > MAX_STATEMENTS) {
    throw new Refusal(
      msg("Its flowchart has more than {count, number} lines and arrows, the limit for one.", {
        count: MAX_STATEMENTS,
      }),
    );
  }
  const { model, diagnostics, symbols } = parseFlowchart(text, CAPS);
  const error = diagnostics.find(({ severity }) => severity === "error");
  if (error?.code === "NODE_LIMIT") checkCountLimit("subtasks", CAPS.maxNodes);
  if (error?.code === "EDGE_LIMIT") checkCountLimit("dependencies", CAPS.maxEdges);
  if (error?.code === "DEPTH_LIMIT") throw nestingTooDeep();
  if (error || !model) {
    const line = offset + lineAt(text, error?.range?.start ?? 0);
    throw new Refusal(
      msg("Its Mermaid flowchart has a mistake at line {line}. {cause}", {
        line,
        cause: error?.message.slice(0, 300) ?? "",
      }),
    );
  }
  const lines = new Map<string, number>();
  let [line, lineEnd] = [offset + 1, text.indexOf("\n")];
  for (const { kind, name, range } of symbols) {
    if (kind !== "node" || lines.has(name)) continue;
    for (; lineEnd >= 0 && lineEnd < range.start; lineEnd = text.indexOf("\n", lineEnd + 1)) line++;
    lines.set(name, line);
  }
  return { model, lines };
}

function isArrow({ type, stroke }: FlowModelEdge): boolean {
  return /^arrow_(?!open)/.test(type) && stroke !== "invisible";
}

function itemOf({ id, text, labelType, classes }: FlowVertex): Item {
  const [first = id, ...rest] = linesOf(text.replace(/✅\uFE0F?(?: ?(?:DONE|COMPLETED?)\b)?/gi, ""), labelType);
  // A label's lines are a sentence that was wrapped, or a code and then a title. The name takes as many as fit.
  let name = first;
  for (let [next] = rest; next && !/^[•*-]/.test(next) && name.length + next.length < LONG_NAME; [next] = rest) {
    name += `${/^[\p{Ll}(&]/u.test(next) || name.endsWith(":") ? " " : " · "}${rest.shift()}`;
  }
  const state = text.includes("✅") ? "DONE" : STATE_CLASSES.find((each) => classes.includes(each.name))?.state;
  return { id, name, description: rest.join("\n"), state };
}

/** The visible lines of a label. */
function linesOf(label: string, type: string): string[] {
  return label
    .split(/<\/?br ?\/?>|\\n|\n/i)
    .map((line) => line.replace(TAG, ""))
    .flatMap((line) => (type === "markdown" ? plainText(line) : decodeEntities(line).trim()) || []);
}
