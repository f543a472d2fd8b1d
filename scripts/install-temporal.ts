// Installs Temporal's CLI and SDK for the tests of workers, unless they are there.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { CLI_PREFIX, findTemporal, SHARED_SDK } from "../src/testing/temporal/installed";

const ADVICE = "Put temporal on the PATH (see https://docs.temporal.io/cli), or set TEST_TEMPORAL_CLI to its path.";

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

if (!findTemporal()) {
  console.error(`Installing Temporal's CLI from conda-forge, about 600 MB, in ${CLI_PREFIX}…`);
  const args = ["create", "--yes", "--quiet", "--prefix", CLI_PREFIX, "--channel", "conda-forge", "temporalio-cli"];
  const { error } = spawnSync("micromamba", args, { stdio: "inherit" });
  if (error) fail(`These tests need Temporal's CLI, and micromamba is not there to install it. ${ADVICE}`);
  if (!findTemporal()) fail(`micromamba could not install Temporal's CLI. ${ADVICE}`);
}
if (!existsSync(`${findTemporal()}`)) fail(`TEST_TEMPORAL_CLI is ${findTemporal()}, and there is no such file.`);

if (!SHARED_SDK.isInstalled) {
  console.error(`Installing Temporal's SDK, about 280 MB, in ${SHARED_SDK.folder}…`);
  await SHARED_SDK.install(new AbortController().signal).catch((error: Error) => fail(error.message));
}
