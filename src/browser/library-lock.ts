import { libraryConnection } from "./library-connection";
import { isServedLocally } from "./local-server";
import { withLock } from "./locks";

const MAX_RETRY_MS = 500;

/** Like `withLock`, but shared by every page of the library, in whichever browser and on whichever port. */
export function withLibraryLock<Result>(
  name: string,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const withServersLock = async () => {
    // While the server is away, nothing can be stored, so the work needs no lock there.
    const hold = (held: boolean) => libraryConnection.request({ type: "lock", name, held }).catch(() => true);
    for (let waitMs = 10; !(await hold(true)); waitMs = Math.min(2 * waitMs, MAX_RETRY_MS)) {
      await new Promise((resolve) => setTimeout(resolve, waitMs));
      signal?.throwIfAborted();
    }
    return work().finally(() => void hold(false));
  };
  return withLock(`planvas-${name}`, isServedLocally() ? withServersLock : work, signal);
}
