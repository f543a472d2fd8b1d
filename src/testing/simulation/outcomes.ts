import { MERGE } from "../../engine/journal/events";
import type { PlanState } from "../../engine/journal/state";
import type { Plan, Subtask } from "../../plan/schema";
import { type Call, inputsOf, isSkipped } from "./call";
import type { World } from "./world";

/** A request for an outcome, identified by its inputs. */
interface OutcomeRequest {
  /** The card's own text and its dependencies' outcomes. Empty for the merge. */
  inputs: string;
  /** `inputs`, plus everything else in the prompt. */
  allInputs: string;
  name: string;
}

export function outcomeRequestOf(call: Call, plan: Plan, card?: Subtask): OutcomeRequest {
  const inputs = card ? inputsOf(plan, card) : "";
  const more = call.writesAnswer ? ` for the answer to ${call.goal} from [${[...call.received].sort()}]` : "";
  // The answer goes stale with any outcome, even one that the call for its opening is not shown.
  const skipped = card ? "" : ` without [${plan.subtasks.filter(isSkipped).map(({ name }) => name)}]`;
  return { inputs, allInputs: inputs + more + skipped, name: call.name };
}

/** Tracks each outcome from its reply onwards, to detect one that is lost, invented or paid for twice. */
export class Outcomes {
  private readonly requestsByReply = new Map<string, OutcomeRequest>();
  /** The outcomes that have been shown as done, keyed by `allInputs`. */
  private readonly finished = new Map<string, OutcomeRequest>();
  /** Valid replies that have not been rejected, by subtask name. */
  private readonly drafts = new Map<string, { allInputs: string; at: number }>();
  private readonly redos = new Set<string>();
  private interruptedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly world: World) {}

  requested({ allInputs, name }: OutcomeRequest): void {
    const paid =
      !this.redos.has(name) && (this.finished.has(allInputs) || this.drafts.get(name)?.allInputs === allInputs);
    this.world.check("paid once", !paid, `It was asked for again: ${allInputs}.`);
    this.drafts.delete(name);
  }

  /** A reply need not be kept if its host has lost the run, or has yet to learn of a stop or an edit. */
  delivered(text: string, request: OutcomeRequest, mayBeLost: boolean): void {
    const at = this.world.clock.now();
    this.requestsByReply.set(text, request);
    if (mayBeLost || at < this.interruptedAt + this.world.lagMs) return;
    this.drafts.set(request.name, { allInputs: request.allInputs, at });
  }

  /** A card keeps one draft, so starting it on other inputs gives up the earlier one, even if no call is sent. */
  started(plan: Plan, card: Subtask): void {
    if (!this.drafts.get(card.name)?.allInputs.startsWith(inputsOf(plan, card))) this.drafts.delete(card.name);
  }

  rejected(name: string): void {
    this.drafts.delete(name);
  }

  /** A reply that came just before a stop, an edit or a crash may not have been stored. */
  interrupted(): void {
    this.interruptedAt = this.world.clock.now();
    for (const [name, { at }] of this.drafts) if (!this.world.isStored(at)) this.drafts.delete(name);
  }

  /** Forgets the replies that the state holds no draft for. */
  forgetUnstored({ plan, executions }: PlanState): void {
    for (const { id, name } of plan.subtasks) if (!executions.get(id)?.draft) this.drafts.delete(name);
    if (!executions.get(MERGE)?.draft) this.drafts.delete("");
  }

  redo(name: string): void {
    this.redos.add(name);
  }

  /** Called when a card becomes DONE or its outcome changes. */
  shown({ name, outcome = "", pinned, reason }: Subtask): void {
    const request = this.requestsByReply.get(outcome);
    const isOwn = pinned || reason?.startsWith("Best effort") || request?.name === name;
    this.world.check("truth", isOwn, `${name} is done with "${outcome}", which no whole reply for it said.`);
    if (!request || this.finished.get(request.allInputs) === request) return;
    this.finished.set(request.allInputs, request);
    if (this.drafts.delete(name)) this.redos.delete(name);
  }

  /** Whether the card was skipped, or has an outcome that was made from its current inputs. */
  isUpToDate(plan: Plan, card: Subtask): boolean {
    if (card.state !== "DONE") return isSkipped(card);
    if (card.pinned || !this.requestsByReply.has(card.outcome ?? "") || card.assignee === "human") return true;
    return this.requestsByReply.get(card.outcome ?? "")?.inputs === inputsOf(plan, card);
  }
}
