import { translate } from "../../../base/i18n";
import { lacksWorker, WAITING_TEXT } from "../../../llm/waiting";
import { useStatuses } from "../../editor/stream-store";
import type { CardFacts } from "./card-facts";

/** To the journal a job that no worker has taken is in progress. Its card must not look so. */
export function useFactsWhileWaiting<Facts extends CardFacts>(id: string, facts: Facts): Facts {
  const wait = useStatuses((statuses) => {
    const status = facts.atWork ? statuses?.get(id) : undefined;
    // While one row waits for its turn, workers are doing others.
    const isQueued = status === WAITING_TEXT["workers-busy"] && !(facts.items && facts.workers);
    return status && (isQueued || lacksWorker(status)) ? status : undefined;
  });
  if (!wait) return facts;
  const badge = lacksWorker(wait) ? "NoWorker" : "Queued";
  return { ...facts, state: "TODO", look: "todo", atWork: false, badge, text: translate(wait) };
}
