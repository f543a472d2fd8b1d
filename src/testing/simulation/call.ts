import type { Plan, Subtask } from "../../plan/schema";

/** A request, as parsed by the simulated provider. */
export interface Call {
  kind: "outcome" | "merge" | "verdict" | "split" | "coverage";
  /** The name of the subtask that it is about. */
  name: string;
  goal: string;
  description: string;
  writesAnswer: boolean;
  /** The outcomes in the prompt, by their subtasks' names. */
  received: Map<string, string>;
  tools: string[];
  /** How many tool results the request contains. */
  results: number;
  body: string;
}

interface Body {
  messages: { role: string; content: string | null }[];
  tools?: { function: { name: string } }[];
}

export function parseCall(body: string): Call {
  const { messages, tools = [] }: Body = JSON.parse(body);
  const prompt = messages[1]?.content ?? "";
  const [, heading, name = "", next = ""] = /^# (Your task|Under review|To split)\n(.*)\n(.*)/m.exec(prompt) ?? [];
  const task = /^(Merge the outcomes|Write the opening)/.test(name) ? "merge" : "outcome";
  const outcomes = prompt.matchAll(/^<outcome name="(.*)">\n(.*)/gm);
  return {
    kind: heading === "Your task" ? task : heading === "Under review" ? "verdict" : heading ? "split" : "coverage",
    name: task === "merge" ? "" : name,
    goal: /^# Goal\n(.*)/.exec(prompt)?.[1] ?? "",
    description: next.startsWith("Wording") ? next : "",
    writesAnswer: task === "merge" || /^You write the final answer/m.test(prompt),
    received: new Map(Array.from(outcomes, ([, title = "", text = ""]) => [title, text])),
    tools: tools.map((tool) => tool.function.name),
    results: messages.filter(({ role }) => role === "tool").length,
    body,
  };
}

export function cardNamed({ subtasks }: Plan, name: string): Subtask | undefined {
  return subtasks.find((card) => card.name === name);
}

export function dependenciesOf({ subtasks }: Plan, { dependsOn }: Subtask): Subtask[] {
  return subtasks.filter(({ id }) => dependsOn.includes(id));
}

export function isSkipped({ state, abandonedBy }: Subtask): boolean {
  return state === "ABANDONED" && abandonedBy !== "failure";
}

/** The text that the user approves for a card, built independently of the engine's approval hash. */
export function approvedTextOf({ description: goal }: Plan, { name, description = "", tools = [] }: Subtask): string {
  return `${goal}, ${name}, ${description} [${tools}]`;
}

/** The current inputs of a card's outcome: its own text and its dependencies' outcomes. */
export function inputsOf(plan: Plan, card: Subtask): string {
  const given = dependenciesOf(plan, card).map((other) => `${other.id}: ${isSkipped(other) ? "none" : other.outcome}`);
  return `${approvedTextOf(plan, card)} after [${given.sort()}]`;
}
