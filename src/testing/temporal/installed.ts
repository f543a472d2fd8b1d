import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { Sdk } from "../../node/temporal/sdk";

// Where scripts/install-temporal.ts puts what these tests need.

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "planvas-test-temporal");

/** A conda environment. */
export const CLI_PREFIX = join(CACHE, "cli");

/** Every test's home has a link to it. */
export const SHARED_SDK = new Sdk({ path: CACHE });

/** The path of Temporal's CLI, if there is one. */
export function findTemporal(): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(delimiter).filter(Boolean), join(CLI_PREFIX, "bin")];
  return process.env.TEST_TEMPORAL_CLI || folders.map((folder) => join(folder, "temporal")).find(existsSync);
}
