import type { RunLock } from "../../../library/hosting/run-lock";
import type { SimulatedProcess, World } from "../world";

/** The lock that the system frees when its holder dies. Taking it, and learning that it is free, both take a moment. */
export class SimulatedLock {
  holder?: SimulatedProcess;
  private readonly waiting = new Set<() => void>();

  constructor(private readonly world: World) {}

  for(process: SimulatedProcess): RunLock {
    const moment = () => process.wait(this.world.random.between(0, 1));
    process.onKilled(() => this.free(process));
    return {
      tryAcquire: async () => {
        await moment();
        if (this.holder) return undefined;
        this.holder = process;
        return () => this.free(process);
      },
      whenFree: async (signal) => {
        if (this.holder && !signal.aborted) {
          await new Promise<void>((resolve) => {
            this.waiting.add(resolve);
            signal.addEventListener("abort", () => resolve());
          });
        }
        await moment();
      },
    };
  }

  private free(process: SimulatedProcess): void {
    if (this.holder !== process) return;
    this.holder = undefined;
    for (const resolve of this.waiting) resolve();
    this.waiting.clear();
  }
}
