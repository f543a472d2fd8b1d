import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { memo } from "../../base/memo";
import type { AttachedDocument } from "../../plan/background";
import { baseCommitOf, changeOf } from "../../plan/code-change";
import { checkMayFail, codingSettingsOf, isCodingPlan, programsOf, runsCommand } from "../../plan/coding";
import { documentModeOf, documentUseFor } from "../../plan/document-use";
import { forEachOf } from "../../plan/for-each";
import { graphOf } from "../../plan/graph";
import { groupTextsOf } from "../../plan/group-details";
import type { Plan, Subtask } from "../../plan/schema";
import { joinedParts, sectionOf } from "../../plan/sections";
import { strategyOf } from "../../plan/strategy";
import { callsModel, kindOf, worksInRepository } from "../../plan/subtask-kind";
import { codeSources } from "./coding/code-sources";

// Plan files and journals store these digests. Changing what goes into one would invalidate every approval and make
// every outcome stale.

const INSTRUCTION_FIELDS = [
  "name",
  "description",
  "expectedOutcome",
  "inScope",
  "outOfScope",
  "mustInclude",
  "persona",
  "tools",
] as const;

/** The first `length` hex digits of a text's SHA-256. */
export function hashOf(text: string, length = 24): string {
  return bytesToHex(sha256(utf8ToBytes(text))).slice(0, length);
}

export function digest(value: unknown): string {
  return hashOf(JSON.stringify(value));
}

/** A digest function that caches its last result for each subtask, and hashes again only when a part differs. */
function cachedDigest(): (subtask: Subtask, parts: readonly string[]) => string {
  const last = new WeakMap<Subtask, { parts: readonly string[]; digest: string }>();
  return (subtask, parts) => {
    let cached = last.get(subtask);
    if (cached?.parts.length !== parts.length || cached.parts.some((part, index) => part !== parts[index])) {
      cached = { parts, digest: digest(parts) };
      last.set(subtask, cached);
    }
    return cached.digest;
  };
}

export function isDropped({ state, abandonedBy }: Subtask): boolean {
  return state === "ABANDONED" && abandonedBy !== "failure";
}

export function inputsOf({ inputs }: Plan, subtask: Subtask): [name: string, text: string][] {
  if (!inputs) return [];
  const listed = forEachOf(subtask)?.of;
  return Object.entries(inputs).filter(([name]) => name === listed || subtask.consumes?.includes(name));
}

const instructionsDigest = memo((subtask: Subtask) =>
  digest(INSTRUCTION_FIELDS.flatMap((field) => (subtask[field]?.length ? [[field, subtask[field]]] : []))),
);
const outcomeDigest = memo((subtask: Subtask) => {
  const tree = changeOf(subtask)?.tree;
  return digest([subtask.id, isDropped(subtask) ? null : (subtask.outcome ?? ""), ...(tree ? [tree] : [])]);
});
const documentsDigest = memo((documents: readonly AttachedDocument[]) =>
  digest(documents.map(({ name, text }) => [name, text])),
);
const approvalDigest = cachedDigest();
const directDigest = cachedDigest();
const upstreamDigest = cachedDigest();

/** The plan's own fields that fingerprints depend on. */
export function contextOf(plan: Plan): unknown[] {
  const { name, description, assumptions, expectedOutcome, inputs, attachedDocuments, groupDetails } = plan;
  const title = description ? undefined : name;
  const { length } = strategyOf(plan);
  const { agent, setup, check } = codingSettingsOf(plan);
  const coding = [plan.baseCommit, agent, setup, check];
  return [description, title, assumptions, expectedOutcome, inputs, attachedDocuments, groupDetails, length, ...coding];
}

/**
 * A hash of everything that the user tells a subtask's executor: the goal and its assumptions, the subtask's
 * instructions and tools, its groups' text, its inputs, and the documents with how it reads them. An approval lasts
 * while this matches.
 */
export function approvalHash(plan: Plan, subtask: Subtask): string {
  return withTitleSuffix(plan, approvalHashWithoutTitle(plan, subtask));
}

function approvalHashWithoutTitle(plan: Plan, subtask: Subtask): string {
  const { description = "", attachedDocuments = [] } = plan;
  const use = subtask.documentUse && documentUseFor(attachedDocuments, (name) => documentModeOf(subtask, name));
  return approvalDigest(subtask, [
    description,
    instructionsDigest(subtask),
    ...inputsOf(plan, subtask).flat(),
    ...(attachedDocuments.length > 0 ? [documentsDigest(attachedDocuments)] : []),
    ...(use ? [JSON.stringify(use)] : []),
    ...assumptionParts(plan),
    ...groupTextsOf(plan, subtask),
    ...forEachParts(subtask),
    ...writingParts(plan, subtask),
    ...programParts(plan, subtask),
  ]);
}

/** A command's subtask does not depend on the plan's agent, which only resolves its conflicts. */
function programParts(plan: Plan, subtask: Subtask): string[] {
  if (!worksInRepository(subtask)) return [];
  const { agent, setup, command, check } = programsOf(plan, subtask);
  const programs = JSON.stringify([kindOf(subtask).name, runsCommand(subtask) ? command : agent, setup, check]);
  return checkMayFail(subtask) ? [programs, "check may fail"] : [programs];
}

/** The code that a subtask starts from. It may come from further back than its own dependencies. */
function codeParts(plan: Plan, subtask: Subtask, substitute?: Substitution): string[] {
  if (!worksInRepository(subtask)) return [];
  const sources = codeSources(plan, graphOf(plan).dependenciesOf(subtask.id), substitute);
  return [baseCommitOf(plan) ?? "", ...sources.map(({ change }) => change.tree).sort()];
}

function deliveryParts(plan: Plan): unknown[] {
  if (!isCodingPlan(plan)) return [];
  const { setup, check, branch } = codingSettingsOf(plan);
  return [[plan.baseCommit, setup, check, branch]];
}

function forEachParts(subtask: Subtask): string[] {
  const forEach = forEachOf(subtask);
  return forEach ? [JSON.stringify({ forEach })] : [];
}

/** What a model is told of the form of its text. A person and the rows of a table are told none of it. */
function writingParts(plan: Plan, subtask: Subtask): string[] {
  if (!callsModel(subtask) || forEachOf(subtask)) return [];
  const section = sectionOf(subtask);
  return [...lengthParts(plan), ...(section ? [`section:${section}`, plan.expectedOutcome ?? ""] : [])];
}

function lengthParts(plan: Plan): string[] {
  const { length } = strategyOf(plan);
  return length === "standard" ? [] : [`length:${length}`];
}

const assumptionsDigest = memo((assumptions: readonly string[]) => digest({ assumptions }));

function assumptionParts({ assumptions }: Plan): string[] {
  return assumptions?.length ? [assumptionsDigest(assumptions)] : [];
}

const titleDigest = memo(({ name }: Plan) => digest(name));

/**
 * A plan with no goal uses its title as the goal, so the title's digest is appended. It is a separate suffix because
 * stored digests may lack it, and those must stay valid.
 */
export function withTitleSuffix(plan: Plan, hash: string): string {
  return plan.description || hash.includes("-") ? hash : `${hash}-${titleDigest(plan)}`;
}

/** Whether a stored fingerprint, which may lack the title suffix, matches a current one. */
export function fingerprintsMatch(stored: string | undefined, current: string): boolean {
  return stored === current || current.startsWith(`${stored}-`);
}

/** Maps a subtask to its expected future form, so that a fingerprint can be computed ahead of a run. */
export type Substitution = (subtask: Subtask) => Subtask;

/**
 * A hash of all that a subtask receives: its approved text and its dependencies' outcomes. The answer's writer also
 * receives every upstream outcome, hashed in a second part so that its outcome stays valid if it stops being the
 * writer.
 */
export function fingerprintOf(plan: Plan, subtask: Subtask, writesAnswer: boolean, substitute?: Substitution): string {
  const graph = graphOf(plan);
  const outcomeDigests = (subtasks: Iterable<Subtask>) =>
    Array.from(subtasks, (other) => outcomeDigest(substitute?.(other) ?? other)).sort();
  const direct = directDigest(subtask, [
    approvalHashWithoutTitle(plan, subtask),
    ...outcomeDigests(graph.dependenciesOf(subtask.id)),
    ...codeParts(plan, subtask, substitute),
  ]);
  if (!writesAnswer) return withTitleSuffix(plan, direct);
  const upstream = upstreamDigest(subtask, [
    plan.expectedOutcome ?? "",
    ...outcomeDigests(graph.upstreamOf(subtask.id)),
  ]);
  return withTitleSuffix(plan, `${direct}.${upstream}`);
}

/** A fingerprint without the part that only the answer's writer has. */
export function directPartOf(fingerprint: string): string {
  return fingerprint.replace(/\.\w+/, "");
}

export function wroteAnswer(fingerprint: string): boolean {
  return fingerprint.includes(".");
}

/** Whether a subtask would receive now exactly what it received when this fingerprint was taken. */
export function isFingerprintCurrent(
  plan: Plan,
  subtask: Subtask,
  fingerprint: string,
  substitute?: Substitution,
): boolean {
  const direct = fingerprintOf(plan, subtask, false, substitute);
  if (!wroteAnswer(fingerprint)) return fingerprintsMatch(fingerprint, direct);
  // Check the first part on its own first, because the second needs a walk through the whole plan.
  const [first = ""] = fingerprint.split(".");
  return (
    fingerprintsMatch(first, direct) && fingerprintsMatch(fingerprint, fingerprintOf(plan, subtask, true, substitute))
  );
}

/** A hash of everything that the plan's answer is made from. */
export const answerFingerprint = memo((plan: Plan) => {
  const { description = "", expectedOutcome = "", subtasks, fingerprint } = plan;
  const untitled = digest([
    description,
    expectedOutcome,
    ...subtasks.map(outcomeDigest).sort(),
    ...assumptionParts(plan),
    ...lengthParts(plan),
    ...joinedParts(plan).map(({ subtask, heading }) => [subtask.id, heading]),
    ...deliveryParts(plan),
  ]);
  return fingerprint === untitled ? untitled : withTitleSuffix(plan, untitled);
});
