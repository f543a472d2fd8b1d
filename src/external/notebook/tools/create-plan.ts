import { timestamp } from "../../../base/clock";
import { claimId, slug } from "../../../plan/ids";
import { checkGraphSize } from "../../../plan/limits";
import { describeProblem, graphProblems } from "../../../plan/problems";
import type { Subtask } from "../../../plan/schema";
import { CallRefused } from "../call-refused";
import type { OpenPlan } from "../open-plan";
import { nameOf, subtaskCount } from "../plan-text";
import { fields, listOf, newSubtask, nonEmptyText, text } from "./arguments";
import { type CallContext, limitSubtasks, tool } from "./tool";

export const createPlan = tool({
  name: "create_plan",
  description:
    "Create a plan for a task of several steps, and show it to the user, who may edit it. It replaces the current plan, which goes to the history. Subtasks run in the order given, unless any has depends_on. Indexes start at 0.",
  input: fields(
    {
      name: nonEmptyText.describe("A short title."),
      description: text.optional().describe("The goal, with its constraints."),
      expected_outcome: text.optional().describe("How to tell that the plan is done."),
      subtasks: listOf(newSubtask, "a list of objects, each with name, description and expected_outcome"),
    },
    { title: "name", steps: "subtasks" },
  ),
  async run({ name, description, expected_outcome: expectedOutcome, subtasks: given }, call) {
    const { options, store } = call;
    if (given.length === 0)
      throw new CallRefused("subtasks is empty. Call create_plan again with at least one subtask.");
    limitSubtasks(options, given.length, "Merge some, and call create_plan again.");
    const createdAt = timestamp(options.clock);
    const taken = new Set<string>();
    const ids = given.map((subtask) => claimId(slug(subtask.name, "subtask"), taken));
    const inOrder = given.every((subtask) => subtask.depends_on === undefined);
    const subtasks = given.map((subtask, at): Subtask => {
      const dependencyIndexes = inOrder && at > 0 ? [at - 1] : [...new Set(subtask.depends_on)];
      return {
        id: ids[at] as string,
        name: subtask.name,
        description: subtask.description,
        expectedOutcome: subtask.expected_outcome,
        dependsOn: dependencyIndexes.map((index) => ids[index] ?? outOfRange(at, index, ids.length)),
        state: "TODO",
        createdAt,
      };
    });
    checkGraphSize(subtasks);
    const [problem] = graphProblems(subtasks);
    if (problem) {
      const loop = describeProblem(problem, (id) => `subtask ${ids.indexOf(id)}`);
      throw new CallRefused(`${loop} Indexes start at 0. Correct depends_on, and call create_plan again.`);
    }

    const id = options.newId();
    const plan = await store.create({ id, name, description, expectedOutcome, state: "TODO", createdAt, subtasks });
    await plan.live.transact(({ record }) =>
      record({ type: "submitted", agent: options.agent, confirm: options.confirm }),
    );
    return `Created the plan ${nameOf({ name })} with ${subtaskCount(subtasks.length)}.${await makeCurrent(plan, call)}`;
  },
});

function outOfRange(at: number, index: number, size: number): never {
  throw new CallRefused(
    `subtasks[${at}].depends_on has ${index}, which is out of range. Use indexes from 0 to ${size - 1}.`,
  );
}

/** Returns a sentence about the plan that was replaced, if any. */
export async function makeCurrent(plan: OpenPlan, { store }: CallContext): Promise<string> {
  const earlier = store.current;
  await store.makeCurrent(plan);
  return earlier
    ? ` The earlier plan ${nameOf(earlier.head.state.plan)} is in the history as plan_id ${earlier.id}.`
    : "";
}
