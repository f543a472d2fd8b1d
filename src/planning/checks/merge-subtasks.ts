import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { excerpt, quote } from "../../base/text";
import { fingerprintOf } from "../../engine/journal/fingerprint";
import { writesAnswer } from "../../engine/status/answer";
import { storedCaveats } from "../../engine/status/caveats";
import { statusOf } from "../../engine/status/subtask-status";
import { canonicalName, nameTermsIn } from "../../plan/canonical-name";
import { withoutGeneratedCaveats } from "../../plan/caveat-fields";
import { runsAgent, runsCommand } from "../../plan/coding";
import { DOCUMENT_MODES, type DocumentUse, documentModeOf, documentUseFor } from "../../plan/document-use";
import { findSubtaskBetween } from "../../plan/duplicates";
import { byUser, type Edit, setSubtaskOp } from "../../plan/edits";
import { columnsToFill, forEachOf, movedItemSource } from "../../plan/for-each";
import { graphOf } from "../../plan/graph";
import { applyOps, type Op, type SubtaskPatch } from "../../plan/ops";
import { sharedGroup } from "../../plan/regroup";
import { COMPLEXITIES, type Plan, SUBTASK_FIELDS, type Subtask, titleOf } from "../../plan/schema";
import { sectionOf } from "../../plan/sections";
import { isManual, kindOf } from "../../plan/subtask-kind";

/** Merges subtasks without calling a model. The merged subtask keeps the id of the first in dependency order. */
export function mergeSubtasks(ids: readonly string[]): Edit {
  return (plan) => {
    const merged = new Set(ids);
    const members = graphOf(plan).order.filter(({ id }) => merged.has(id));
    const [first, ...others] = members;
    if (!first || members.length < merged.size) throw new Refusal(msg("That subtask is no longer in the plan."));
    const obstacle = obstacleTo(plan, members);
    if (obstacle) throw new Refusal(msg("They cannot be merged. {obstacle}", { obstacle }));

    // A section's outcome goes into the answer as it is, so notes must not be joined to it.
    const isMixed = members.some(sectionOf) && !members.every(sectionOf);
    // Tables that are put one after another are not one table with all their columns.
    // Nor are two commits one.
    const isJoinable = !isMixed && !forEachOf(first) && !runsAgent(first);
    const done = isJoinable && members.every((member) => member.state === "DONE" && !statusOf(plan, member).stale);
    const dependsOn = unique(members.flatMap((member) => member.dependsOn)).filter((id) => !merged.has(id));
    const ops: Op[] = [
      setSubtaskOp(first.id, {
        ...customFieldsOf(members),
        ...instructionsOf(members),
        ...columnsOf(members),
        ...(runsAgent(first) && safeguardsOf(members)),
        ...dataOf(plan, members),
        ...progressOf(members, done),
        dependsOn,
      }),
      ...others.map(({ id }): Op => ({ type: "remove-subtask", id })),
      ...plan.subtasks
        .filter(({ id, dependsOn }) => !merged.has(id) && dependsOn.some((on) => on !== first.id && merged.has(on)))
        .map((dependent) =>
          setSubtaskOp(dependent.id, {
            dependsOn: unique(dependent.dependsOn.map((on) => (merged.has(on) ? first.id : on))),
            ...others.map(({ id }) => movedItemSource(plan, dependent, id, first.id)).find(({ forEach }) => forEach),
          }),
        ),
    ];
    if (done) ops.push(...fingerprintOps(applyOps(plan, ops).plan, first.id));
    return byUser(msg("Merge {count, plural, one {# subtask} other {# subtasks}}", { count: members.length }), ops);
  };
}

function obstacleTo(plan: Plan, members: readonly Subtask[]): string | undefined {
  const middle = findSubtaskBetween(plan, members);
  if (middle) {
    return msg(
      "{name} comes after one of them and before another, so that would make a loop. Select it too, or remove one of its arrows.",
      { name: quote(titleOf(middle)) },
    );
  }
  const running = members.find(({ state }) => state === "IN_PROGRESS");
  if (running) return msg("{name} is in progress. Wait for it, or stop the run.", { name: quote(titleOf(running)) });
  const table = members.find(forEachOf);
  const unlike = table && members.find((member) => !hasSameItems(member, table, members));
  if (table && unlike)
    return msg("{name} runs for each row or item, and {other} does not run for the same ones.", {
      name: quote(titleOf(table)),
      other: quote(titleOf(unlike)),
    });
  const command = members.find(runsCommand);
  if (command) return msg("{name} is a shell command.", { name: quote(titleOf(command)) });
  const [first] = members;
  const other = first && members.find((member) => kindOf(member) !== kindOf(first));
  if (!first || !other) return undefined;
  const [one, another] = isManual(other) ? [other, first] : [first, other];
  return msg(
    "{kind, select, human {A person} agent {An agent} other {A model}} does {name} and {otherKind, select, human {a person} agent {an agent} other {a model}} does {other}. Change “Done by” for one of them.",
    {
      kind: kindOf(one).name,
      name: quote(titleOf(one)),
      otherKind: kindOf(another).name,
      other: quote(titleOf(another)),
    },
  );
}

/** A subtask that runs for each row of another's table has the same items as that one. */
function hasSameItems(subtask: Subtask, table: Subtask, members: readonly Subtask[]): boolean {
  const source = forEachOf(subtask)?.of;
  return source === forEachOf(table)?.of || members.some(({ id }) => id === source);
}

function columnsOf(members: readonly Subtask[]): SubtaskPatch {
  const all = members.flatMap((member) => forEachOf(member) ?? []);
  return all[0] ? { forEach: { of: all[0].of, columns: unique(all.flatMap(columnsToFill)) } } : {};
}

/** The merged work must pass every member's own check, and waits for review if any member did. */
function safeguardsOf(members: readonly Subtask[]): SubtaskPatch {
  const checks = unique(members.map(({ check }) => (typeof check === "string" ? check.trim() : undefined)));
  const own = checks.filter(Boolean);
  const check = own.length > 1 ? own.map((command) => `(${command})`).join(" && ") : own[0];
  return {
    check: check ?? (checks.includes(undefined) ? null : ""),
    checkMayFail: members.every(({ checkMayFail }) => checkMayFail === true) || null,
    waitForReview: members.some(({ waitForReview }) => waitForReview === true) || null,
  };
}

function unique<Item>(items: readonly Item[]): Item[] {
  return [...new Set(items)];
}

function listOrNull<Item>(items: readonly Item[]): Item[] | null {
  return items.length > 0 ? unique(items) : null;
}

function joinOrNull(texts: readonly (string | undefined)[], separator: string): string | null {
  return unique(texts.map((text) => text?.trim()).filter(Boolean)).join(separator) || null;
}

/** The custom fields that a user added in the plan file. Where several subtasks have one, the first wins. */
function customFieldsOf(members: readonly Subtask[]): object {
  const entries = members.toReversed().flatMap((member) => Object.entries(member));
  return Object.fromEntries(entries.filter(([field]) => !SUBTASK_FIELDS.includes(field)));
}

function instructionsOf(members: readonly Subtask[]): SubtaskPatch {
  const all = (field: "inScope" | "mustInclude" | "tools") =>
    listOrNull(members.flatMap((member) => member[field] ?? []));
  const each = <Field extends keyof Subtask>(field: Field) => members.map((member) => member[field]);
  const names = members.map(titleOf);
  const sameName = unique(names.map(canonicalName)).length === 1;
  // The joined name may be cut short, so the description keeps each in full.
  const steps = members.map((member) => [titleOf(member), member.description].filter(Boolean).join(": "));
  const complexities = each("complexity");
  return {
    name: sameName ? names[0] : excerpt(names.join(" + "), 120),
    description: joinOrNull(sameName ? each("description") : steps, "\n"),
    expectedOutcome: joinOrNull(each("expectedOutcome"), "\n"),
    persona: joinOrNull(each("persona"), "; "),
    section: members.map(sectionOf).find(Boolean),
    inScope: all("inScope"),
    outOfScope: listOrNull(stillOutOfScope(members)),
    mustInclude: all("mustInclude"),
    tools: all("tools"),
    documentUse: fullestUse(members),
    group: listOrNull(sharedGroup(members)) && sharedGroup(members),
    complexity: complexities.some(Boolean)
      ? COMPLEXITIES.findLast((level) => complexities.some((given = "medium") => given === level))
      : null,
  };
}

/** For each document, the fullest reading that any member had. */
function fullestUse(members: readonly Subtask[]): DocumentUse | null {
  const named = Object.keys(members[0]?.documentUse ?? {}).map((name) => ({ name }));
  const fullest = (name: string) =>
    DOCUMENT_MODES.find((how) => members.some((one) => documentModeOf(one, name) === how));
  return documentUseFor(named, (name) => fullest(name) ?? "whole") ?? null;
}

/** Drops the exclusions that another member covers, since the merged subtask now does that work. */
function stillOutOfScope(members: readonly Subtask[]): string[] {
  const covered = members.map(({ name, inScope = [] }) => new Set([name, ...inScope].flatMap(nameTermsIn)));
  return members.flatMap(({ outOfScope = [] }, own) =>
    outOfScope.filter((phrase) => {
      const terms = nameTermsIn(phrase);
      return !covered.some((work, other) => other !== own && terms.every((term) => work.has(term)));
    }),
  );
}

/** Drops the data that was only passed between the members. */
function dataOf({ subtasks, inputs = {} }: Plan, members: readonly Subtask[]): SubtaskPatch {
  const outsiders = subtasks.filter((other) => !members.includes(other));
  const outside = (field: "produces" | "consumes") => new Set(outsiders.flatMap((other) => other[field] ?? []));
  const [given, wanted] = [outside("produces"), outside("consumes")];
  const produces = members.flatMap((member) => member.produces ?? []);
  const consumes = members.flatMap((member) => member.consumes ?? []);
  return {
    produces: listOrNull(produces.filter((name) => wanted.has(name) || !consumes.includes(name))),
    consumes: listOrNull(
      consumes.filter((name) => given.has(name) || Object.hasOwn(inputs, name) || !produces.includes(name)),
    ),
  };
}

/** Joins every outcome. If work remains, the joined text stays as the previous outcome until a run replaces it. */
function progressOf(members: readonly Subtask[], done: boolean): SubtaskPatch {
  const outcomes = members.map(
    (member) => member.outcome && `## ${sectionOf(member) ?? titleOf(member)}\n\n${member.outcome}`,
  );
  const times = members.flatMap(({ finishedAt }) => finishedAt ?? []);
  return {
    state: done ? "DONE" : "TODO",
    outcome: joinOrNull(outcomes, "\n\n"),
    sources: listOrNull(members.flatMap(({ sources = [] }) => sources)),
    recordedCaveats: listOrNull(members.flatMap(storedCaveats)),
    caveats: listOrNull(members.flatMap((member) => withoutGeneratedCaveats(member).caveats ?? [])),
    generatedCaveats: null,
    sampleOutcome: members.some(({ sampleOutcome }) => sampleOutcome) || null,
    pinned: (done && members.some(({ pinned }) => pinned)) || null,
    finishedAt: (done && times.sort().at(-1)) || null,
    ...{ fingerprint: null, draftOutcome: null, abandonedBy: null, reason: null },
  };
}

/** Without a fingerprint, a finished subtask would never become stale when its inputs change. */
function fingerprintOps(plan: Plan, id: string): Op[] {
  const whole = graphOf(plan).get(id);
  return whole ? [setSubtaskOp(id, { fingerprint: fingerprintOf(plan, whole, writesAnswer(plan, whole)) })] : [];
}
