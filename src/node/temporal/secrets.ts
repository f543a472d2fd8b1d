import { readAgentsFile } from "../agents/agents-file";
import type { Home } from "../home";

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i;

/** The keys that a worker has, and that a command or an agent on it could print. The longest come first. */
export async function secretsOf(home: Home, temporalKey?: string): Promise<string[]> {
  const agents = await readAgentsFile(home.path).catch(() => new Map());
  const environments = [process.env, ...Array.from(agents.values(), (entry) => ("env" in entry ? entry.env : {}))];
  const variables = environments.flatMap((env) => Object.entries<string | undefined>(env));
  const named = variables.flatMap(([name, value]) => (SECRET_NAME.test(name) ? value : []));
  const all = [...named, ...Object.values((await home.settings()).keys), temporalKey];
  // A short value or a path is no key, and taking it out would damage ordinary text.
  const isKey = (value?: string): value is string =>
    value !== undefined && value.length >= 12 && !/^[/~]|^\d+$/.test(value);
  return [...new Set(all.filter(isKey))].sort((a, b) => b.length - a.length);
}
