import type { JSONPath } from "jsonc-parser";
import { t } from "../base/i18n";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { excerpt } from "../base/text";
import { uniqueNamer } from "../base/unique-namer";
import { caveatLinesOf } from "../plan/caveat-fields";
import { isRecord, normalizeKey, type Plan, type Subtask, titleOf } from "../plan/schema";
import { isAgentScopePlan, LOCAL_TIME } from "./agentscope-shape";
import type { Draft, Format, Item, Source, Written } from "./format";
import { Fields, fieldOf, otherFields } from "./json-fields";
import { unsupportedContent } from "./losses";
import { linkInSequence } from "./order";
import { choosePart } from "./parts";
import { StateReader } from "./state-words";

/** How deep to search. Plans are nested as session, agent, notebook, storage, plans by id. */
const MAX_DEPTH = 6;

interface Found {
  value: unknown;
  path: JSONPath;
  kind: "current plan" | "earlier plan" | "tasks";
}

/** A plan of Python 1.x or Java, bare or in a saved notebook, agent or session, or the tasks of Python 2.x. */
export const agentScopeJson: Format = {
  name: "agentscope",
  title: "AgentScope",
  recognises: ({ json }) => isAgentScopePlan(json) || find(json, []).length > 0 || isNotebook(json),
  read(source) {
    if (fieldOf(source.json, "subtasks") !== undefined) return readPlan(new Fields(source));
    const nameOnce = uniqueNamer(new Set());
    const all = find(source.json, []);
    const found = [
      ...all.filter(({ kind }) => kind !== "earlier plan"),
      ...all.filter(({ kind }) => kind === "earlier plan"),
    ];
    const names = found.map(({ value }) => {
      const name = fieldOf(value, "name");
      return nameOnce((typeof name === "string" && excerpt(name, 80)) || "Tasks");
    });
    const parts = choosePart("plan", names, source.part);
    const chosen = found[names.indexOf(parts.chosen)];
    if (!chosen) throw new Refusal(msg("Read as AgentScope, it has no current plan, no earlier one and no tasks."));
    const { value, path, kind } = chosen;
    return {
      parts,
      ...(kind === "tasks" ? readTasks(source, value, path) : readPlan(new Fields(source, value, path))),
    };
  },
  write,
};

function isNotebook(json: unknown): boolean {
  return fieldOf(json, "current_plan") === null || fieldOf(json, "plan_notebook") !== undefined;
}

function find(value: unknown, path: JSONPath): Found[] {
  if (Array.isArray(value)) {
    const isTask = (task: unknown) => ["subject", "blocked_by"].every((name) => fieldOf(task, name) !== undefined);
    const isSaved = path.length > 1 && path.slice(-2).map(String).map(normalizeKey).join(" ") === "taskscontext tasks";
    return (isSaved && value.length > 0) || value.some(isTask) ? [{ value, path, kind: "tasks" }] : [];
  }
  if (!isRecord(value) || path.length > MAX_DEPTH) return [];
  if (Array.isArray(fieldOf(value, "subtasks"))) {
    if (normalizeKey(String(path.at(-1))) === "currentplan") return [{ value, path, kind: "current plan" }];
    if (path.at(-2) === "plans") return [{ value, path, kind: "earlier plan" }];
  }
  return Object.entries(value).flatMap(([key, inner]) =>
    typeof inner === "object" ? find(inner, [...path, key]) : [],
  );
}

function readPlan(plan: Fields): Draft {
  const states = new StateReader();
  const fieldsOf = (fields: Fields) => ({
    description: fields.text("description"),
    expectedOutcome: fields.text("expected_outcome"),
    state: states.read(fields.text("state")),
    outcome: fields.text("outcome"),
    createdAt: readTime(fields.text("created_at")),
    finishedAt: readTime(fields.text("finished_at")),
  });
  const subtasks = plan.objects("subtasks");
  const items = subtasks.map((subtask): Item => ({ name: subtask.required("name"), ...fieldsOf(subtask) }));
  linkInSequence(items);
  return {
    plan: { id: plan.text("id"), name: plan.text("name"), ...fieldsOf(plan) },
    items,
    impliedBy: msg("the order of its list, which AgentScope follows"),
    leftOut: [
      ...otherFields(subtasks, "name description expected_outcome state outcome created_at finished_at"),
      ...states.leftOut,
    ],
  };
}

function readTasks(source: Source, list: unknown, path: JSONPath): Draft {
  const states = new StateReader();
  const tasks = Fields.list(source, list, path);
  const items = tasks.map((task, index) => ({
    id: task.text("id") || `${index + 1}`,
    name: task.required("subject"),
    description: task.text("description"),
    state: states.read(task.text("state") || task.text("status")),
    createdAt: readTime(task.text("created_at")),
    dependsOn: task.texts("blocked_by"),
  }));
  const byId = new Map(items.map((item) => [item.id, item]));
  for (const [index, { id }] of items.entries()) {
    for (const blocked of tasks[index]?.texts("blocks") ?? []) byId.get(blocked)?.dependsOn.push(id);
  }
  const read = "id subject description state status created_at blocks blocked_by";
  return { items, leftOut: [...otherFields(tasks, read), ...states.leftOut] };
}

/** Writes a Python 1.x plan, which is a strict sequence. */
function write(plan: Plan): Written {
  const fieldsOf = (of: Plan | Subtask) => ({
    name: titleOf(of),
    description: of.description ?? "",
    expected_outcome: of.expectedOutcome ?? "",
    state: of.state.toLowerCase(),
    outcome: outcomeWithCaveats(of) ?? null,
    created_at: writeTime(of.createdAt),
    finished_at: writeTime(of.finishedAt) ?? null,
  });
  const sequence = inWorkingOrder(plan.subtasks);
  const isChain = sequence.every(({ dependsOn }, at) => dependsOn.join() === (sequence[at - 1]?.id ?? ""));
  return {
    text: `${JSON.stringify({ id: plan.id, ...fieldsOf(plan), subtasks: sequence.map(fieldsOf) }, null, 2)}\n`,
    lost: [
      ...(isChain ? [] : [t("the dependencies (the subtasks are in one sequence that respects them)")]),
      ...unsupportedContent(plan, {
        subtasks: ["dependencies", "states", "descriptions", "expected outcomes", "outcomes"],
        plan: ["name", "goal", "expected outcome", "answer"],
      }),
    ],
  };
}

/** The format has no field for caveats, so they are appended to the outcome. */
function outcomeWithCaveats(of: Plan | Subtask): string | undefined {
  const caveats = caveatLinesOf(of);
  return of.outcome && caveats ? `${of.outcome}\n\nCaveats:\n${caveats.replace(/^/gm, "- ")}` : of.outcome;
}

/** A topological sort that stays close to the plan's own order. */
function inWorkingOrder(subtasks: readonly Subtask[]): Subtask[] {
  const waiting = new Map(subtasks.map((subtask) => [subtask.id, subtask]));
  const sequence: Subtask[] = [];
  const place = (id: string) => {
    const subtask = waiting.get(id);
    if (!subtask) return;
    waiting.delete(id);
    for (const dependency of subtask.dependsOn) place(dependency);
    sequence.push(subtask);
  };
  for (const { id } of subtasks) place(id);
  return sequence;
}

function readTime(text: string): string | undefined {
  const time = new Date(LOCAL_TIME.test(text) ? text.replace(" ", "T") : text);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

function writeTime(iso = ""): string | undefined {
  const time = new Date(iso);
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return Number.isNaN(local.getTime()) ? undefined : local.toISOString().replace("T", " ").replace("Z", "");
}
