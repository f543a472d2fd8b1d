import { english } from "../base/format-message";
import type { KnownTool } from "../engine/executors/model/tool-use/tool";
import { itemSourceProblems } from "../engine/status/item-list";
import type { ModelFlags } from "../node/model-setup";
import { describeProblem } from "../plan/problems";
import type { Plan } from "../plan/schema";
import { describeShape } from "../plan/shape";
import { runRuleChecks } from "../planning/checks/checks";
import { checkCoding } from "./coding-check";
import { Output, type OutputFlag } from "./output";
import { displayName, type PlanSource, readPlanFrom } from "./plan-files";
import { EXIT, interruptSignal, stripControls } from "./terminal";
import type { ToolFlags } from "./tool-registry";
import { warningLine } from "./warning-line";

interface CheckFlags extends ModelFlags, OutputFlag, ToolFlags {
  critic?: boolean;
}

export async function checkCommand(source: PlanSource, flags: CheckFlags) {
  const output = await Output.open(flags);
  const { plan, repairs } = await readPlanFrom(source);
  // Load the tools only if a subtask names one or a flag needs them.
  const needsTools =
    flags.critic || flags.mcpConfig || flags.allowTool || plan.subtasks.some(({ tools }) => tools?.length);
  const tools = needsTools ? await (await import("./tool-registry")).existingTools(flags) : [];
  const byCritic = flags.critic ? await askCritic(plan, flags, tools) : [];
  const coding = checkCoding(plan);
  const errors = [
    ...repairs.map(({ problem }) => describeProblem(problem, (id) => JSON.stringify(id))),
    ...itemSourceProblems(plan),
    ...coding.errors,
  ].map((problem) => `error: ${problem}`);
  const toolNames = tools.map(({ name }) => name);
  const warnings = [...runRuleChecks(plan, toolNames), ...(byCritic ?? [])].map(warningLine).concat(coding.warnings);
  const summary = english(
    "{name}: {errors, plural, =0 {no problems in {shape}} one {# problem} other {# problems}}.{warnings, plural, =0 {} one { # warning.} other { # warnings.}}",
    { name: displayName(source), errors: errors.length, shape: describeShape(plan), warnings: warnings.length },
  );
  await output.write(stripControls([...errors, ...warnings, ...coding.notes, `${summary}\n`].join("\n")));
  output.refuseIfDiverted();
  if (!byCritic) return interruptSignal().aborted ? EXIT.interrupted : EXIT.notDone;
  return errors.length > 0 ? EXIT.notDone : EXIT.done;
}

async function askCritic(plan: Plan, flags: ModelFlags, tools: readonly KnownTool[]) {
  // Imported lazily, so that a plain check does not load the model libraries.
  const [{ requireModels }, { criticise }] = await Promise.all([import("./models"), import("./critique")]);
  return criticise(plan, await requireModels(flags), interruptSignal(), tools);
}
