import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import type { KnownTool } from "../../engine/executors/model/tool-use/tool";
import { askForJson, type Parsed } from "../../llm/ask-for-json";
import type { Model } from "../../llm/model";
import type { Reply } from "../../llm/stream-reply";
import { runsAgent, runsCommand } from "../../plan/coding";
import { setSubtaskOp } from "../../plan/edits";
import { forEachOf, itemReadersOf, movedItemSource } from "../../plan/for-each";
import { graphOf } from "../../plan/graph";
import type { Op } from "../../plan/ops";
import { omitUndefined } from "../../plan/records";
import { type Plan, type Subtask, titleOf } from "../../plan/schema";
import { sectionOf } from "../../plan/sections";
import { hasSameWords } from "../../plan/words";
import { describeAbilities, toolsOf } from "../prompts/abilities";
import { buildMessages, describeSubtask, outlineOf } from "../prompts/build-messages";
import { withFreeIds } from "../replies/free-ids";
import { markParts } from "../replies/part-of-answer";
import { graphProblemText, readOutline } from "../replies/plan-reply";
import { arrayOf, object, replyFormat, SUBTASK, text } from "../replies/reply-format";
import { smallPlanJson } from "./small-planner";

// Splitting a subtask into parts that take its place.

const MIN_PARTS = 2;
const MAX_PARTS = 4;

const PARTS = object({ name: text, subtasks: arrayOf(object(SUBTASK)) });

const instructionsFor = (
  whole: Subtask,
  tools: readonly KnownTool[],
) => `You split one subtask of a plan into ${MIN_PARTS} to ${MAX_PARTS} smaller ones that take its place. Together they yield what it should have, and each is clearly easier. They do nothing that the rest of the plan does. ${describeAbilities(tools, { subtasks: [whole] })}

- name: the subtask's name.
- subtasks: its parts, in working order. Each has an id of its own, a name that starts with a verb, a description of one sentence, an expectedOutcome that says how to tell it is done, and dependsOn: the ids of the earlier parts that it needs.`;

export interface SplitOptions {
  model: Model;
  signal: AbortSignal;
  now: number;
  tools?: readonly KnownTool[];
  /** Why the attempt at the whole subtask failed, if there was one. */
  trouble?: string;
}

export function askForParts(plan: Plan, whole: Subtask, { model, signal, now, tools, trouble }: SplitOptions) {
  refuseIfIndivisible(whole);
  const sections = [
    // A small model would copy its parts from the outline.
    !model.small && outlineOf(plan, whole),
    `# To split\n${describeSubtask(plan, whole)}`,
    sectionOf(whole) &&
      "Its parts' outcomes are put one after another as that section, word for word. So each writes a finished passage of it, and its description gives its share of the length.",
    itemReadersOf(plan, whole).length > 0 &&
      "Another subtask runs for each item of its outcome. So it ends in one part, which depends on the others and writes the whole list.",
    trouble && `It was tried whole, and that went wrong. ${trouble}`,
  ];
  return askForJson(model, {
    messages: buildMessages({ instructions: instructionsFor(whole, toolsOf(whole, tools)), plan, sections, now }),
    json: model.small ? { ...smallPlanJson(MAX_PARTS), name: "split" } : replyFormat(model, "split", PARTS),
    read: (reply) => readParts(reply, plan, whole),
    signal,
  });
}

function refuseIfIndivisible(whole: Subtask): void {
  if (runsCommand(whole))
    throw new Refusal(msg("{name} is one shell command, which cannot be split.", { name: quote(titleOf(whole)) }));
  if (!forEachOf(whole)) return;
  throw new Refusal(
    msg("{name} already runs once for each row, and its parts would not make one table.", {
      name: quote(titleOf(whole)),
    }),
  );
}

function lastOf(parts: readonly Subtask[]): Subtask[] {
  return parts.filter(({ id }) => !parts.some(({ dependsOn }) => dependsOn.includes(id)));
}

/** A `forEach` subtask reads one outcome, so it would miss the items of any other last part. */
function dividedListText(plan: Plan, whole: Subtask, parts: readonly Subtask[]): string | undefined {
  const [reader] = itemReadersOf(plan, whole);
  if (!reader || lastOf(parts).length === 1) return undefined;
  return msg("{reader} runs for each item of {name}, so one last part must write the whole list.", {
    reader: quote(titleOf(reader)),
    name: quote(titleOf(whole)),
  });
}

function readParts(reply: Reply, plan: Plan, whole: Subtask): Parsed<Subtask[]> {
  const read = readOutline(reply, MAX_PARTS);
  if ("problem" in read) return read;
  const given = read.value.subtasks;
  if (given.length < MIN_PARTS)
    return {
      problem: msg("The reply has one subtask, and a split needs {fewest} to {most}.", {
        fewest: MIN_PARTS,
        most: MAX_PARTS,
      }),
    };
  if (given.every(({ name }) => hasSameWords(name, whole.name))) {
    return { problem: msg("Every part is just {name} again.", { name: quote(titleOf(whole)) }) };
  }
  const duplicate = given.find(({ name }, index) =>
    given.slice(0, index).some((other) => hasSameWords(other.name, name)),
  );
  if (duplicate) return { problem: msg("The part {name} is there twice.", { name: quote(duplicate.name) }) };
  // Dependencies on existing subtasks are dropped: the parts inherit those of the subtask that is split.
  const parts = withFreeIds(given, plan).map(({ id, name, description, expectedOutcome, complexity, dependsOn }) => {
    const among = dependsOn.filter((other) => !graphOf(plan).get(other));
    return omitUndefined<Subtask>({
      id,
      name,
      description,
      expectedOutcome,
      complexity,
      dependsOn: among,
      state: "TODO",
    });
  });
  const problem = graphProblemText(parts) ?? dividedListText(plan, whole, parts);
  return problem ? { problem } : { value: parts };
}

/**
 * The ops that replace a subtask with its parts, grouped under its name. The first parts inherit its dependencies, and
 * its dependents wait for the last parts. `parts` must depend only on each other.
 */
export function replaceWithParts(
  plan: Plan,
  whole: Subtask,
  parts: readonly Subtask[],
  because: Subtask["addedBecause"],
): Op[] {
  refuseIfIndivisible(whole);
  const divided = dividedListText(plan, whole, parts);
  if (divided) throw new Refusal(divided);
  const section = sectionOf(whole);
  // The steps of an explored path are notes towards its last one, which alone writes the section.
  const writers = because?.cause === "explore" ? parts.slice(-1) : parts;
  const last = lastOf(parts);
  const inputs = whole.consumes?.filter((name) => Object.hasOwn(plan.inputs ?? {}, name));
  const { tools, documentUse, persona, outOfScope, assignee, produces, mustInclude } = whole;
  const index = plan.subtasks.findIndex(({ id }) => id === whole.id);
  const additions = parts.map((part, offset): Op => {
    const first = part.dependsOn.length === 0;
    const subtask = omitUndefined<Subtask>({
      ...{ tools, documentUse, persona, outOfScope, assignee },
      ...(runsAgent(whole) && {
        agent: whole.agent,
        check: whole.check,
        checkMayFail: whole.checkMayFail,
        waitForReview: whole.waitForReview,
      }),
      ...part,
      section: writers.includes(part) ? section : undefined,
      ...(part === last.at(-1) && { produces, mustInclude }),
      dependsOn: first ? whole.dependsOn : part.dependsOn,
      consumes: first ? whole.consumes : inputs?.length ? inputs : undefined,
      group: [...(whole.group ?? []), titleOf(whole)],
      addedBecause: because && omitUndefined({ round: whole.addedBecause?.round, ...because }),
    });
    return { type: "add-subtask", subtask, index: index + offset };
  });
  const rewirings = graphOf(plan)
    .dependentsOf(whole.id)
    .map((dependent) =>
      setSubtaskOp(dependent.id, {
        dependsOn: dependent.dependsOn.flatMap((other) => (other === whole.id ? last.map((part) => part.id) : other)),
        ...(last[0] && movedItemSource(plan, dependent, whole.id, last[0].id)),
      }),
    );
  const added = because ? markParts(plan, whole, additions) : additions;
  return [{ type: "remove-subtask", id: whole.id }, ...added, ...rewirings];
}
