import type { PlanStore } from "../library/plan-store";
import { libraryConnection, NotConnected } from "./library-connection";
import { ServedJournal } from "./served-journal";

/** The library in PLANVAS_HOME, through the local server. */
export const servedStore: PlanStore = {
  async list({ mayLag = false } = {}) {
    const pushed = () => libraryConnection.state.getState().plans;
    if (!mayLag || !pushed()) {
      await libraryConnection.request({ type: "sync" }).catch((error: unknown) => {
        // While the server is away, the last list stands.
        if (!(error instanceof NotConnected && pushed())) throw error;
      });
    }
    return [...(pushed()?.values() ?? [])];
  },
  search: (query) => libraryConnection.request({ type: "search", query }),
  excerpts: (query, keys) => libraryConnection.request({ type: "excerpts", query, keys: [...keys] }),
  markSeen: async (key) => void (await libraryConnection.request({ type: "seen", key })),
  journal: (key) => new ServedJournal(key),
  recentHistory: (key, length) => libraryConnection.request({ type: "recent", key, length }),
  async add(plans) {
    const { uploadHistory } = await import("./upload-history");
    for (const { key, history, inBin } of plans)
      await libraryConnection.request({ type: "add", key, upload: await uploadHistory(history), inBin });
  },
  setInBin: async (key, inBin) => void (await libraryConnection.request({ type: "bin", key, inBin })),
  erase: (plans) =>
    libraryConnection.request({ type: "erase", plans: plans.map(({ key, deletedAt }) => ({ key, deletedAt })) }),
  watch: (listener) => libraryConnection.state.subscribe(({ plans }, before) => plans !== before.plans && listener()),
};
