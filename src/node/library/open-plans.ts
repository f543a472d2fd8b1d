import { systemClock } from "../../base/clock";
import { LivePlan } from "../../engine/journal/live-plan";
import { DamagedJournal } from "../../external/notebook/damage";
import { type HostOptions, PlanHost } from "../../library/hosting/plan-host";
import type { FileStore } from "./file-store";

/** A page's requests about one plan come in bursts, so a plan stays open this long after the last. */
const IDLE_MS = 1000;

interface OpenPlan<Page> {
  opening: Promise<PlanHost<Page>>;
  host?: PlanHost<Page>;
  users: number;
  idle?: NodeJS.Timeout;
}

type Options<Page> = Pick<HostOptions<Page>, "pagesBackAt"> & {
  carryOn(key: string, ...run: Parameters<HostOptions<Page>["carryOn"]>): Promise<unknown>;
};

/** The plans that this server has open: those that a page uses, and those that run. */
export class OpenPlans<Page> {
  private readonly plans = new Map<string, OpenPlan<Page>>();

  constructor(
    private readonly store: FileStore,
    private readonly options: Options<Page>,
  ) {}

  /** Keeps a plan open until `release` is called. */
  async hold(key: string): Promise<{ host: PlanHost<Page>; release(): void }> {
    const plan = this.plans.get(key) ?? this.open(key);
    this.plans.set(key, plan);
    plan.users++;
    clearTimeout(plan.idle);
    plan.host = await plan.opening.catch((error: unknown) => {
      this.forget(key, plan);
      throw error;
    });
    const release = () => {
      plan.users--;
      this.closeWhenIdle(key, plan);
    };
    return { host: plan.host, release };
  }

  async use<Result>(key: string, work: (host: PlanHost<Page>) => Promise<Result>): Promise<Result> {
    const attempt = async () => {
      const { host, release } = await this.hold(key);
      return work(host).finally(release);
    };
    // If the file has changed under the host, the second attempt opens it as it now is.
    return attempt().catch((error: unknown) => (error instanceof DamagedJournal ? attempt() : Promise.reject(error)));
  }

  /** The host of a plan that is open already. */
  peek(key: string): PlanHost<Page> | undefined {
    return this.plans.get(key)?.host;
  }

  isLeasedTo(matches: (page: Page) => boolean): boolean {
    return [...this.plans.values()].some(({ host }) => host?.runner !== undefined && matches(host.runner));
  }

  async pageLeft(page: Page): Promise<void> {
    await Promise.all([...this.plans.values()].map(({ host }) => host?.pageLeft(page)));
  }

  async close(): Promise<void> {
    const plans = [...this.plans.values()];
    this.plans.clear();
    await Promise.allSettled(plans.map(async ({ opening }) => (await opening).close()));
  }

  private open(key: string): OpenPlan<Page> {
    const opening = this.openHost(key).then((host) => {
      const unsubscribe = host.live.subscribe(
        () => {},
        (error) => {
          if (!(error instanceof DamagedJournal)) return;
          unsubscribe();
          this.forget(key, plan);
          void host.close();
        },
      );
      return host;
    });
    const plan = { opening, users: 0 };
    return plan;
  }

  private async openHost(key: string): Promise<PlanHost<Page>> {
    const { pagesBackAt, carryOn } = this.options;
    return new PlanHost(await LivePlan.open(this.store.journal(key), systemClock), {
      lock: this.store.runLock(key),
      pagesBackAt,
      carryOn: (...run) => carryOn(key, ...run),
      onReleased: () => this.closeWhenIdle(key, this.plans.get(key)),
    });
  }

  private closeWhenIdle(key: string, plan: OpenPlan<Page> | undefined): void {
    if (!plan || plan.users > 0) return;
    clearTimeout(plan.idle);
    plan.idle = setTimeout(() => {
      if (plan.host?.isLeased) return;
      this.forget(key, plan);
      void plan.host?.close();
    }, IDLE_MS).unref();
  }

  private forget(key: string, plan: OpenPlan<Page>): void {
    if (this.plans.get(key) === plan) this.plans.delete(key);
  }
}
