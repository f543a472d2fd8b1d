import { t } from "../base/i18n";
import { msg } from "../base/messages";
import { messageOf } from "../base/text";
import { checksumOf } from "../engine/journal/history";
import type { PlanSummary } from "../library/plan-summary";
import { type Arrival, PLAN_KEY } from "../protocol/library";
import { indexedDbStore } from "./indexed-db-store";
import { libraryConnection, NotConnected } from "./library-connection";
import { withLock } from "./locks";
import { type MoveState, moveMarkOf, moveState, setMoveMark } from "./move-state";
import { forgetPreferences } from "./plan-preferences";
import { preferences } from "./preferences";
import { servedStore } from "./served-store";
import { rebaseStashedChanges } from "./unsaved-changes";
import { uploadHistory } from "./upload-history";

/** The accounts, each on its machine, that this browser's plans may be sent to. */
const ACCOUNTS = "planvas.move-accounts";

const moving = new Map<string, Promise<void>>();
/** What has been stored since the user was last told. */
let outcomes: Arrival["outcome"][] = [];

/** Sends each plan to the library on disk. One that fails holds up no other. */
export function movePlans(plans: readonly PlanSummary[]): Promise<void> {
  // The server would store each plan once in any case. The lock saves a second tab from sending them too.
  return withLock("planvas-move", async () => {
    const { folder, allowed } = await destination();
    if (!allowed) return moveState.setState({ offered: { plans: plans.length, folder } });
    const stuck: MoveState["stuck"][number][] = [];
    try {
      // Another tab may have deleted some while this one waited for the lock.
      const keys = new Set(plans.map(({ key }) => key));
      const held = (await indexedDbStore.list()).filter(({ key }) => keys.has(key));
      const latestFirst = held.sort((a, b) => `${b.updatedAt}`.localeCompare(a.updatedAt));
      for (const [index, plan] of latestFirst.entries()) {
        moveState.setState({ left: held.length - index });
        await moveOnce(plan).catch((error: unknown) => {
          if (error instanceof NotConnected) throw error;
          stuck.push({ plan, reason: messageOf(error) });
        });
      }
    } finally {
      moveState.setState({ left: 0, stuck, offered: undefined });
    }
    const total = (outcome: Arrival["outcome"]) => outcomes.filter((each) => each === outcome).length;
    const moved = { added: total("added"), continued: total("continued"), copied: total("copied"), folder };
    outcomes = [];
    if (moved.added + moved.continued + moved.copied > 0) moveState.setState({ moved });
  });
}

/** Returns why the plan could not be moved, if it could not. */
export async function moveAhead(plan: PlanSummary): Promise<string | undefined> {
  return (await destination()).allowed ? moveOnce(plan).then(() => undefined, messageOf) : undefined;
}

/** The first library is trusted. A later one on another machine or account may be a forwarded port, so the user is asked. */
async function destination(): Promise<{ folder: string; allowed: boolean }> {
  const { folder, account } = await libraryConnection.request({ type: "place" });
  if (preferences.get(ACCOUNTS) === null) preferences.set(ACCOUNTS, account);
  return { folder, allowed: `${preferences.get(ACCOUNTS)}`.split(" ").includes(account) };
}

export async function allowDestination(): Promise<void> {
  const { account } = await libraryConnection.request({ type: "place" });
  preferences.set(ACCOUNTS, `${preferences.get(ACCOUNTS)} ${account}`);
}

function moveOnce(plan: PlanSummary): Promise<void> {
  const move = moving.get(plan.key) ?? movePlan(plan).finally(() => moving.delete(plan.key));
  moving.set(plan.key, move);
  return move;
}

async function movePlan(plan: PlanSummary): Promise<void> {
  const { key, deletedAt } = plan;
  // The server would close the socket on such a request, and so stop the others.
  if (!PLAN_KEY.test(key) || !(deletedAt === undefined || (Number.isFinite(deletedAt) && deletedAt >= 0)))
    throw new Error(msg("Its entry in the browser's list is damaged."));
  const mark = moveMarkOf(key);
  const ask = (checksum: string, upload?: number) =>
    libraryConnection.request({ type: "move", key, checksum, deletedAt, upload, suffix: t("(from browser)") });

  let { length } = plan;
  let checksum = mark?.length === length ? mark.checksum : "";
  let arrival = checksum ? await ask(checksum) : undefined;
  if (!arrival) {
    // Each visit would find another version of a run that is under way, so this waits for its end.
    if (mark && mark.length !== length && (await runsInOldTab(key))) return;
    const history = await indexedDbStore.journal(key).entries(0);
    if (history.length < length) throw new Error(msg("A part of its history is missing."));
    length = history.length;
    checksum = checksumOf(history);
    arrival = (await ask(checksum)) ?? (await ask(checksum, await uploadHistory(history)));
  }
  if (!arrival) throw new Error(msg("The local server did not store it."));
  if (arrival.outcome === "erased") return eraseFromBrowser(key, arrival.key);

  if (arrival.length) rebaseStashedChanges({ key, length }, { key: arrival.key, length: arrival.length });
  if (mark && mark.deletedAt !== deletedAt) await servedStore.setInBin(arrival.key, deletedAt !== undefined);
  setMoveMark(key, { key: arrival.key, length, deletedAt, checksum });
  outcomes.push(arrival.outcome);
}

async function runsInOldTab(key: string): Promise<boolean> {
  const { held = [] } = (await navigator.locks?.query?.()) ?? {};
  return held.some(({ name }) => name === `planvas-run:${key}`);
}

/** Deletes this browser's copy of a plan, whose key on disk was `storedAs`. */
export async function eraseFromBrowser(key: string, storedAs = key): Promise<void> {
  await indexedDbStore.erase([{ key }]);
  forgetPreferences(storedAs);
  setMoveMark(key, undefined);
}
