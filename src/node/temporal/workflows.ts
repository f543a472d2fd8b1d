import { readFile, realpath } from "node:fs/promises";
import { join } from "node:path";
import { hashOf } from "../../engine/journal/fingerprint";
import { writeAtomically } from "../files";
import type { Sdk } from "./sdk";
import type { Packages } from "./sdk-types";

export interface JobArguments {
  /** The task queue of the workers that can do it. */
  taskQueue: string;
  input: unknown;
  repeatable: boolean;
}

/**
 * Temporal runs this in a sandbox, from its source text, so it can use nothing outside itself. Workers of every version
 * share it, so it must stay compatible with the histories of open jobs.
 */
function defineWorkflows({
  CancellationScope,
  condition,
  defineSignal,
  scheduleActivity,
  setHandler,
}: Packages["workflow"]) {
  const KEPT_FOR = "7 days";
  return {
    /** One activity, whose result is kept until the coordinator says that it has stored it. */
    async planvasJob({ taskQueue, input, repeatable }: JobArguments): Promise<void> {
      let isClosed = false;
      setHandler(defineSignal("close"), () => (isClosed = true));
      // These are read from the history.
      for (const name of ["inbox", "late-result"]) setHandler(defineSignal(name), () => {});
      const work = scheduleActivity("work", [input], {
        taskQueue,
        startToCloseTimeout: KEPT_FOR,
        heartbeatTimeout: "20 seconds",
        cancellationType: "WAIT_CANCELLATION_COMPLETED",
        // A silent worker's polls stay open for a minute, and may swallow two of the retries.
        retry: { maximumAttempts: repeatable ? 4 : 1, backoffCoefficient: 1 },
      });
      await work.finally(() => CancellationScope.nonCancellable(() => condition(() => isClosed, KEPT_FOR)));
    },

    /** Holds a part of a large text, as its argument. */
    async planvasPart(): Promise<void> {
      await condition(() => false, KEPT_FOR);
    },
  };
}

/** Bundling takes seconds, so the bundle is kept beside the SDK. */
export async function workflowBundle(sdk: Sdk, logger: object): Promise<{ code: string }> {
  const source = `module.exports = (${defineWorkflows})(require("@temporalio/workflow"));`;
  // The bundler fails on a path with a symbolic link in it.
  const path = join(await realpath(sdk.folder), `workflows-${hashOf(source, 8)}`);
  const kept = await readFile(`${path}.bundle.js`, "utf8").catch(() => undefined);
  if (kept) return { code: kept };
  await writeAtomically(`${path}.js`, source);
  const { code } = await sdk.load("worker").bundleWorkflowCode({ workflowsPath: `${path}.js`, logger });
  await writeAtomically(`${path}.bundle.js`, code);
  return { code };
}
