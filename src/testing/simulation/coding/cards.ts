import type { Plan, Subtask } from "../../../plan/schema";
import type { Files } from "../../memory-repository";
import { dependenciesOf, isSkipped } from "../call";

// What a coding plan means, worked out without the engine's own functions.

/** Agents add lines to this file, which makes their work conflict. Every other file is written once. */
export const SHARED_FILE = "shared";

/** The names of the files, and the lines of the shared one. Each is unique, and starts with its author's name. */
export function marksIn(files: Files): string[] {
  const lines = files[SHARED_FILE]?.split("\n").filter(Boolean) ?? [];
  return [...Object.keys(files).filter((name) => name !== SHARED_FILE), ...lines];
}

export function writesCode({ assignee }: Subtask): boolean {
  return assignee === "agent" || assignee === "command";
}

/** With no card, the programs of the delivery. */
export function programsFor({ settings = {} }: Plan, card?: Subtask) {
  const isCommand = card?.assignee === "command";
  const text = (value: unknown) => (value ? String(value) : undefined);
  return {
    agent: text((!isCommand && card?.agent) || settings.agent),
    setup: text(settings.setup),
    command: text(isCommand && card.command),
    check: text(card?.check ?? (!isCommand && settings.check)),
  };
}

export function programsShown(plan: Plan) {
  const all = [undefined, ...plan.subtasks.filter(writesCode)].map((card) => programsFor(plan, card));
  return {
    agents: [...new Set(all.flatMap(({ agent }) => agent ?? []))],
    commands: [
      ...new Set(all.flatMap(({ setup, command, check }) => [setup, command, check].flatMap((one) => one ?? []))),
    ],
  };
}

export function approvedTextOf(plan: Plan, card: Subtask): string {
  const { agent, setup, command, check } = programsFor(plan, card);
  return `${[card.id, plan.description, card.description, command ?? agent, setup, check]}`;
}

/** The cards whose code a card must have, through any others. With no card, those that the branch must have. */
export function codeBefore(plan: Plan, card?: Subtask): Subtask[] {
  const reached = new Set(card ? dependenciesOf(plan, card) : plan.subtasks);
  for (const one of reached) for (const other of dependenciesOf(plan, one)) reached.add(other);
  return [...reached].filter((one) => writesCode(one) && !isSkipped(one));
}
