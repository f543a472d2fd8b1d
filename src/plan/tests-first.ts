import { graphOf } from "./graph";
import { type GroupPath, groupKey, groupsIn } from "./group-details";
import type { Plan, Subtask } from "./schema";

// A task file may ask for tests that fail until later tasks are done. Missing one would leave a subtask that can never
// pass the plan's check. Taking too many only puts off the point where it must pass, so these patterns lean that way.

const TEST_HEADING = /^\W*tests? for\b|\btests?[- ]first\b|\btests?\b.*\b(TDD|must fail|first)\b|测试(先行|优先)/i;
const MUST_FAIL =
  /\bfailing (\w+ ){0,2}tests?\b|\btests?\b[^.\n]{0,60}\b(must|should|will|they|to) fail\b(?! (if|when|on|for|with)\b)/i;
const RED = /\bRED (test|phase)\b|\(RED\)/;
const WRITES_TESTS =
  /^(write|create|add)\b(?:(?!\b(?:and|with|for|in|to)\b).){0,80}(\b|_)tests?\b(?! (dir|folder|conf|runner|script|data|fixture|helper|util))|^(unit|contract|integration|e2e) tests?\b|^(编写|创建).{0,12}测试用例/i;
const AFTERWARDS = /\b(polish|clean-?up|documentation)\b/i;

const isUnderTestHeading = ({ group = [] }: Subtask) => TEST_HEADING.test(group.at(-1) ?? "");
const saysItMustFail = ({ name, description = "" }: Subtask) =>
  [MUST_FAIL, RED].some((pattern) => pattern.test(`${name}\n${description}`));
export const writesTests = (subtask: Subtask) =>
  isUnderTestHeading(subtask) || saysItMustFail(subtask) || WRITES_TESTS.test(subtask.name);

/**
 * The subtasks whose code may have tests that cannot pass yet: those that write tests first, and those that have such
 * tests without all the work that may implement them. That is the rest of the tests' phase, or of the plan if their
 * phase has only tests.
 */
export function subtasksBeforeTestsPass(plan: Plan): Set<Subtask> {
  const graph = graphOf(plan);
  const wanted = plan.subtasks.filter(({ state, abandonedBy }) => state !== "ABANDONED" || abandonedBy === "failure");
  const tests = new Set(wanted.filter(writesTests));
  const code = wanted.filter((subtask) => !tests.has(subtask));
  // One bit for each subtask, since sets of all that is upstream would be slow for a plan of thousands.
  const bits = new Map(plan.subtasks.map((subtask, at) => [subtask, 1n << BigInt(at)]));
  const bitsOf = (subtasks: readonly Subtask[]) => subtasks.reduce((all, one) => all | (bits.get(one) ?? 0n), 0n);
  const own = graph.derive<bigint>("dependencies", (one, before) => before.reduce((a, b) => a | b, bitsOf([one])));
  const upTo = ({ id }: Subtask) => graph.at(own, id) ?? 0n;
  // What a file has ticked is in the repository already, and so in every worktree.
  const inBase = bitsOf(wanted.filter(({ state, fingerprint }) => state === "DONE" && fingerprint === undefined));

  const codeByGroup = new Map(Array.from(groupsIn(code), ([key, { members }]) => [key, bitsOf(members)])).set(
    groupKey([]),
    bitsOf(code),
  );
  const codeIn = (group: GroupPath = []) => codeByGroup.get(groupKey(group)) ?? 0n;
  const mainCode = bitsOf(code.filter(({ group = [] }) => !AFTERWARDS.test(group[0] ?? "")));

  const early = [...tests].flatMap((test) => {
    const inPhase = codeIn(test.group?.slice(0, 1));
    const followsItsCode = (codeIn(test.group) || inPhase || codeIn()) & upTo(test);
    if (followsItsCode && !isUnderTestHeading(test) && !saysItMustFail(test)) return [];
    const needs = (inPhase & ~upTo(test) || mainCode & ~upTo(test)) & ~inBase;
    return needs ? { test: bitsOf([test]), needs } : [];
  });
  return new Set(
    wanted.filter((subtask) => {
      const has = upTo(subtask) | inBase;
      return subtask.state !== "DONE" && early.some(({ test, needs }) => has & test && needs & ~has);
    }),
  );
}
