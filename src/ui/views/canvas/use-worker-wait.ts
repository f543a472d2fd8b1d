import { useShallow } from "zustand/react/shallow";
import { translate } from "../../../base/i18n";
import type { Target } from "../../../engine/journal/events";
import { lacksWorker, WAITING_TEXT } from "../../../llm/waiting";
import { useStatuses } from "../../editor/stream-store";
import type { CardFacts } from "./card-facts";

/** The status of each job that no worker has taken. */
export function useWorkerWaits(enabled = true): ReadonlyMap<Target, string> {
  return useStatuses(
    useShallow((statuses) => new Map([...((enabled && statuses) || [])].filter(([, status]) => isWait(status)))),
  );
}

function isWait(status: string): boolean {
  return status === WAITING_TEXT["workers-busy"] || lacksWorker(status);
}

/** To the journal a job that no worker has taken is in progress. Its card, its name and its arrows must not say so. */
export function factsWhileWaiting(facts: CardFacts, wait: string | undefined): CardFacts {
  if (!wait || !facts.atWork) return facts;
  const badge = lacksWorker(wait) ? "NoWorker" : "Queued";
  // While one row waits for its turn, workers are doing others.
  if (badge === "Queued" && facts.items && facts.workers) return facts;
  return { ...facts, state: "TODO", look: "todo", atWork: false, badge, text: translate(wait) };
}
