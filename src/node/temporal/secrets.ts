import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { readAgentsFile } from "../agents/agents-file";
import type { Home } from "../home";

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL)S?(?![A-Z])|AUTHORIZATION/i;

/** The keys that a worker has, and that a command or an agent on it could print. The longest come first. */
export async function secretsOf(home: Home, temporalKey?: string): Promise<string[]> {
  const agents = await readAgentsFile(home.path).catch(() => new Map());
  const environments = [process.env, ...Array.from(agents.values(), (entry) => ("env" in entry ? entry.env : {}))];
  const variables = environments.flatMap((env) => Object.entries<string | undefined>(env));
  const named = variables.flatMap(([name, value]) => (SECRET_NAME.test(name) ? value : []));
  const all = [...named, ...Object.values((await home.settings()).keys), temporalKey];
  return [...new Set(all.filter(isKey))].sort((a, b) => b.length - a.length);
}

/** A short value, a number or a path is no key, and taking it out would damage ordinary text. */
function isKey(value?: string): value is string {
  if (value === undefined || value.length < 12 || /^~\/|^\d+$/.test(value)) return false;
  // A key in Base64 may start with a slash too.
  return !(isAbsolute(value) && existsSync(value));
}
