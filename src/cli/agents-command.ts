import { join } from "node:path";
import { formatBytes } from "../base/format";
import { LocalAgents } from "../node/agents/local-agents";
import { Home } from "../node/home";
import type { AgentInfo } from "../protocol/coding-agents";
import { showProgress } from "./progress";
import {
  asTerminalJson,
  colourise,
  EXIT,
  Interrupted,
  interruptSignal,
  printStatus,
  stripControls,
  writeStdout,
} from "./terminal";

export async function agentsCommand({ json }: { json?: boolean }): Promise<number> {
  const home = new Home();
  const agents = await new LocalAgents(home).list();
  await writeStdout(`${json ? asTerminalJson(agents) : asTable(agents)}\n`);
  if (!json)
    printStatus(`Add any other agent that speaks the Agent Client Protocol to ${join(home.path, "agents.json")}.`);
  return EXIT.done;
}

function asTable(agents: readonly AgentInfo[]): string {
  const rows = [
    { name: "NAME", state: "STATE", note: "NOTE" },
    ...agents.map(({ name, state, problem, login = "" }) => ({ name, state, note: problem ?? login })),
  ];
  const width = Math.max(...rows.map(({ name }) => name.length));
  const lines = rows.map(({ name, state, note }) => `${name.padEnd(width)}  ${state.padEnd(11)}  ${note}`.trimEnd());
  return stripControls(lines.join("\n"));
}

export async function installAgentCommand(name: string): Promise<number> {
  const home = new Home();
  const agents = new LocalAgents(home);
  const infoNow = async () => (await agents.list()).find((agent) => agent.name === name);
  const before = await infoNow();
  if (before?.state !== "ready") {
    const { install } = before ?? {};
    if (install) printStatus(`Installing ${install.package}, about ${formatBytes(install.bytes)}, in ${home.path}.`);
    await installWithProgress(agents, name);
    await agents.check(name);
  }
  const { title, login = "" } = (await infoNow()) ?? {};
  await writeStdout(stripControls(`${`${title} is ready. Use it with --agent ${name}. ${login}`.trim()}\n`));
  return EXIT.done;
}

async function installWithProgress(agents: LocalAgents, name: string): Promise<void> {
  const signal = interruptSignal();
  let line = "Starting npm";
  const progress = showProgress((spinner) => [`${colourise("blue", spinner)} ${line}`]);
  try {
    await agents.install(name, ({ bytes, total }) => (line = `${formatBytes(bytes)} of ${formatBytes(total)}`), signal);
  } catch (error) {
    throw signal.aborted ? new Interrupted("Nothing was installed.") : error;
  } finally {
    progress.end();
  }
}
