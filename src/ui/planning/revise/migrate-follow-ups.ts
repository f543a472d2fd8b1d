import { english } from "../../../base/format-message";
import { msg } from "../../../base/messages";
import { tryParseJson } from "../../../base/try-parse-json";
import { planPreferenceKey } from "../../../browser/plan-preferences";
import { preferences } from "../../../browser/preferences";
import type { LivePlan, Transaction } from "../../../engine/journal/live-plan";
import { propose } from "../../../engine/status/proposals";
import { byModel } from "../../../plan/edits";
import { passageOf } from "../../../plan/passage";
import { proposalFor } from "../../../plan/proposal";
import type { Correction, Instruction } from "../../../plan/revision";
import { withConversationLock } from "./send-message";

/** What earlier releases kept for a plan in local storage. */
interface Stored {
  exchanges?: { question: string; reply: string }[];
  rewrite?: { wish: string; redo: { passage: { answer: string; from: number; to: number }; rewritten: string } };
  question?: string;
  correction?: Correction;
}

const KINDS = ["exchanges", "rewrite", "question", "correction"] as const;

/** Moves the questions, replies and unsent texts that earlier releases kept in local storage into the conversation. */
export async function migrateFollowUps(key: string, live: LivePlan): Promise<void> {
  const read = (kind: keyof Stored) => tryParseJson(preferences.get(planPreferenceKey(kind, key)) ?? "");
  if (!KINDS.some(read)) return;
  // Under the lock, or two tabs that open together would each move them.
  await withConversationLock(key, async () => {
    const stored: Stored = Object.fromEntries(KINDS.map((kind) => [kind, read(kind)]));
    await live.transact((transaction) => recordTurns(transaction, stored));
    for (const kind of KINDS) preferences.set(planPreferenceKey(kind, key), null);
  });
}

function recordTurns(transaction: Transaction, { exchanges = [], rewrite, question, correction }: Stored): void {
  const { record } = transaction;
  const send = (message: Omit<Instruction, "kind">) => {
    const id = `stored-${transaction.state.turns.length}`;
    record({ type: "message-sent", id, request: { kind: "instruction", ...message } });
    return id;
  };
  for (const { question: text, reply } of exchanges) record({ type: "message-answered", id: send({ text }), reply });
  if (rewrite) {
    const { passage: span, rewritten: replacement } = rewrite.redo;
    const passage = passageOf(span.answer, span);
    const id = send({ text: rewrite.wish || english("Rewrite this."), passage });
    const change = byModel(msg("Rewrite a passage of the answer"), []);
    const made = { cause: "revision" as const, requested: true, change, rewrites: [{ ...passage, replacement }] };
    const proposal = propose(transaction, proposalFor(transaction.state.plan, made));
    record({ type: "message-answered", id, reply: "", proposal });
  }
  const unsent = [question && { text: question }, correction && { text: correction.is, assumption: correction.was }];
  for (const message of unsent) {
    if (message) record({ type: "message-failed", id: send(message), reason: msg("It was typed, but not sent.") });
  }
}
