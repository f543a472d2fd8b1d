import { t } from "../../base/i18n";
import { atMost, joinMessages, msg } from "../../base/messages";
import { quote } from "../../base/text";
import { tableIn } from "../../formats/rows/tables";
import type { Parsed } from "../../llm/ask-for-json";
import { forEachOf } from "../../plan/for-each";
import { Graph } from "../../plan/graph";
import { normalizeKey, type Plan, type Subtask, titleOf } from "../../plan/schema";
import { sectionOf } from "../../plan/sections";
import { object, type Schema, text, texts } from "./reply-format";

// `section` and `forEach` in the subtasks that a model writes: their schema, and what code mends in them.

export const ANSWER_FIELDS: Record<string, Schema> = {
  section: text,
  forEach: object({ of: text, columns: texts }),
};

type Sources = Pick<Plan, "attachedDocuments" | "inputs">;
type IsWritten = (subtask: Subtask) => boolean;

/** Points each `forEach` that the model wrote at the source that it meant, and adds the dependency that this implies. */
export function withSources(
  given: readonly Subtask[],
  sources: Sources,
  isWritten: IsWritten = () => true,
): Parsed<Subtask[]> {
  const subtasks = [...given];
  for (const [index, subtask] of given.entries()) {
    const forEach = isWritten(subtask) && forEachOf(subtask);
    if (!forEach) continue;
    const graph = new Graph([...subtasks]);
    const others = subtasks.filter(({ id }) => id !== subtask.id && !graph.wouldLoop(id, subtask.id));
    const tables = (sources.attachedDocuments ?? []).filter(({ name, text }) => tableIn(name, text));
    const candidates: Candidate[] = [
      ...(sources.attachedDocuments ?? []).map(({ name }) => ({ of: name, names: [name, ...partsOf(name)] })),
      ...Object.keys(sources.inputs ?? {}).map((name) => ({ of: name, names: [name] })),
      ...others.map(({ id, name, produces = [] }) => ({ of: id, names: [id, name, ...produces], isSubtask: true })),
    ];
    const atHand = [...tables.map(({ name }) => name), ...Object.keys(sources.inputs ?? {}), ...subtask.dependsOn];
    const source = meant(forEach.of, candidates, atHand);
    if (!source) {
      const problem = joinMessages([
        msg("The forEach of {name} names {source}, which is no attached table, input or earlier subtask.", {
          name: quote(titleOf(subtask)),
          source: quote(forEach.of),
        }),
        atHand.length > 0 && msg("It could be {choices}.", { choices: atMost(atHand.map(quote), 8) }),
      ]);
      return { problem };
    }
    const dependsOn = source.isSubtask ? [...new Set([...subtask.dependsOn, source.of])] : subtask.dependsOn;
    subtasks[index] = { ...subtask, dependsOn, forEach: { ...forEach, of: source.of } };
  }
  return { value: subtasks };
}

interface Candidate {
  of: string;
  names: string[];
  isSubtask?: boolean;
}

/** "book.xlsx: Prices" is also known by its file and by its sheet. */
function partsOf(name: string): string[] {
  return name.split(": ");
}

const keyOf = (name: string) => normalizeKey(name.replace(/\.(?:[ct]sv|xls[xm]?|txt|md|json)$/i, ""));

/** The exact name, or else the only one that is spelt alike, or else the only source that the subtask has. */
function meant(reference: string, candidates: readonly Candidate[], atHand: readonly string[]): Candidate | undefined {
  const exact = candidates.find(({ of }) => of === reference);
  const named = candidates.filter(({ names }) => names.includes(reference));
  const alike =
    named.length > 0 ? named : candidates.filter(({ names }) => names.some((name) => keyOf(name) === keyOf(reference)));
  const possible = alike.length > 0 ? alike : candidates.filter(({ of }) => atHand.includes(of));
  return exact ?? (possible.length === 1 ? possible[0] : undefined);
}

/**
 * Puts the other headings out of each new section's scope, since its writer sees nothing else of the plan. They are
 * copied and not looked up at each run, so that renaming or adding a section later rewrites no other.
 */
export function withSectionScopes(subtasks: readonly Subtask[], isWritten: IsWritten = () => true): Subtask[] {
  const headings = [...new Set(subtasks.flatMap((subtask) => sectionOf(subtask) ?? []))];
  return subtasks.map((subtask) => {
    const own = sectionOf(subtask);
    const others = headings.filter((heading) => heading !== own);
    if (!own || others.length === 0 || forEachOf(subtask) || !isWritten(subtask)) return subtask;
    const line = t("What the other sections cover: {headings}", {
      headings: others.map((heading) => `“${heading}”`).join(", "),
    });
    return { ...subtask, outOfScope: [...(subtask.outOfScope ?? []), line] };
  });
}
