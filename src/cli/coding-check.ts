import { english } from "../base/format-message";
import { commandsOf, mayDeliver, subtasksToRun } from "../engine/status/work-to-run";
import { commandLines } from "../node/coding/describe-commands";
import { isCodingPlan, programsOf, runsAgent, runsCommand } from "../plan/coding";
import type { Plan } from "../plan/schema";
import { worksInRepository } from "../plan/subtask-kind";

/** What `planvas check` adds for a plan that works in a repository. `notes` lists the commands that a run would start. */
export function checkCoding(plan: Plan): { errors: string[]; warnings: string[]; notes: string[] } {
  if (!isCodingPlan(plan)) return { errors: [], warnings: [], notes: [] };
  const subtasks = subtasksToRun(plan, {}).filter(worksInRepository);
  const forAgents = subtasks.filter(runsAgent);
  const nameless = forAgents.filter((subtask) => !programsOf(plan, subtask).agent);
  const commands = commandsOf(plan, subtasks, mayDeliver(plan, {}));
  return {
    errors: subtasks
      .filter((subtask) => runsCommand(subtask) && !programsOf(plan, subtask).command)
      .map(({ id }) => `${JSON.stringify(id)} is assigned to a command, but has no "command".`),
    warnings: [
      nameless.length > 0 &&
        english(
          "No agent is named for {count, plural, one {# subtask} other {# subtasks}}. Run it with --agent NAME.",
          { count: nameless.length },
        ),
      forAgents.length > 0 &&
        !programsOf(plan).check &&
        "The plan has no check, so nothing will test its branch. Run it with --check CMD.",
    ].flatMap((warning) => (warning ? `warning: ${warning}` : [])),
    notes: commands.length > 0 ? ["It runs these shell commands:", ...commandLines(commands)] : [],
  };
}
