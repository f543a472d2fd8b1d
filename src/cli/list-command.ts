import { needsUser, type PlanSummary } from "../library/plan-summary";
import { nameOf, whyUnreadable, withLibrary } from "./library-plans";
import { asTerminalJson, EXIT, printStatus, stripControls, writeStdout } from "./terminal";

export async function listCommand({ json }: { json?: boolean }): Promise<number> {
  const all = await withLibrary(async (store) => {
    const plans = (await store.list()).filter(({ deletedAt }) => !deletedAt);
    return Promise.all(
      plans.map(async (plan) => {
        const isAbandoned = plan.running && !(await store.hasRunner(plan.key));
        return isAbandoned ? { ...plan, running: false, news: undefined } : plan;
      }),
    );
  });
  for (const plan of all) if (plan.problem) printStatus(`warning: ${whyUnreadable(plan)}`);
  const plans = all
    .filter(({ problem }) => !problem)
    .sort((one, other) => Date.parse(other.updatedAt) - Date.parse(one.updatedAt) || (one.key < other.key ? -1 : 1));

  if (json) await writeStdout(`${asJson(plans)}\n`);
  else if (plans.length > 0) await writeStdout(`${asTable(plans)}\n`);
  else if (all.length === 0) printStatus("The library has no plans yet. Run planvas to make one in the editor.");
  return EXIT.done;
}

function asJson(plans: readonly PlanSummary[]): string {
  const rows = plans.map((plan) => {
    const { key, name, state, done, total, running = false, template = false, updatedAt } = plan;
    const [agent, followed, needsYou] = [plan.agent !== undefined, plan.follows !== undefined, needsUser(plan)];
    return { key, name, state, done, total, running, needsYou, template, agent, followed, updatedAt };
  });
  return asTerminalJson(rows);
}

function asTable(plans: readonly PlanSummary[]): string {
  const heading = ["KEY", "STATE", "DONE", "NOTE", "NAME"];
  const rows = [
    heading,
    ...plans.map((plan) => [plan.key, plan.state, `${plan.done}/${plan.total}`, noteOn(plan), nameOf(plan)]),
  ];
  const widths = heading.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return stripControls(rows.map((row) => line(row).trimEnd()).join("\n"));
}

/** Never empty, so that a script can split the columns on spaces. */
function noteOn(plan: PlanSummary): string {
  const { running, agent, follows: followed, template } = plan;
  const notes = Object.entries({ running, agent, followed, template, "needs-you": needsUser(plan) });
  return notes.flatMap(([note, applies]) => (applies ? note : [])).join() || "-";
}
