// Installs the working tree from a tarball and a git URL, locally and globally, and smoke-tests each install.
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { formatDuration } from "../src/base/format";
import { Installation } from "../src/testing/installation";
import { INSTALLED_CHECKS } from "../src/testing/installed-checks";
import { ModelServer } from "../src/testing/model-server";

async function step<Result>(name: string, act: () => Promise<Result>): Promise<Result> {
  const start = performance.now();
  const result = await act().catch((error: unknown) => {
    console.log(`✗ ${name}`);
    throw error;
  });
  console.log(`✓ ${name} (${formatDuration(performance.now() - start)})`);
  return result;
}

/** A new repository of the files as they are now, committed or not, with no packages and no build. */
async function snapshot(scratch: Installation): Promise<string> {
  const repository = join(scratch.dir, "repository");
  const git = (cwd: string, ...args: string[]) => scratch.run("git", args, {}, cwd);
  const { stdout } = await git(".", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of stdout.split("\0").filter(existsSync)) cpSync(file, join(repository, file));
  const author = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"];
  await git(repository, "init");
  await git(repository, "add", ".");
  await git(repository, ...author, "commit", "--no-verify", "--message", "Snapshot");
  return repository;
}

const scratch = new Installation("local");
const model = await ModelServer.start();
try {
  const repository = await snapshot(scratch);
  const sources = {
    "a tarball": await step("npm pack in a fresh clone", () => scratch.pack(repository)),
    "a git URL": `git+${pathToFileURL(repository)}`,
  };
  for (const [source, spec] of Object.entries(sources)) {
    for (const scope of ["local", "global"] as const) {
      const installation = new Installation(scope);
      try {
        await step(`a ${scope} install from ${source}`, () => installation.install(spec));
        for (const [name, check] of Object.entries(INSTALLED_CHECKS)) {
          await step(`  ${name}`, () => check(installation, model));
        }
      } finally {
        installation.close();
      }
    }
  }
} finally {
  scratch.close();
  model.close();
}
