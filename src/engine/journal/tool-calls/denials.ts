import type { Op } from "../../../plan/ops";
import { removedIds } from "../../../plan/ops";
import { savedCallsOf } from "../../../plan/saved-tool-calls";
import { isRecord, type Plan } from "../../../plan/schema";
import { hashOf } from "../fingerprint";
import type { ToolCall } from "./calls";

/** A call that the user denied. It is stored outside the execution, because it must outlast every attempt. */
export interface Denial {
  tool: string;
  digest: string;
  subjects: string[];
  /** The id of the subtask that may not make the call. */
  subtask: string;
  /** What the model was told, with any reason that the user gave. */
  result?: string;
  /** The user has since retried the subtask, so they are asked again. */
  retried?: boolean;
}

type Call = Pick<ToolCall, "tool" | "input">;

export function denialOf(subtask: string, { tool, input, result }: Call & Pick<ToolCall, "result">): Denial {
  const values = valuesIn(input);
  const addresses = values.flatMap(addressesIn);
  const subjects = [...new Set(addresses.length > 0 ? addresses : values)].map(digestOf);
  return { subtask, tool, digest: digestOf(normalised(input)), subjects, result };
}

/** The denials in a plan file, which are recorded among its saved tool calls. */
export function denialsIn({ subtasks }: Plan): Denial[] {
  return subtasks.flatMap((subtask) => {
    const denied = savedCallsOf(subtask).filter(({ status }) => status === "denied");
    return denied.map((call) => denialOf(subtask.id, call));
  });
}

/** Whether this is the denied call, however its arguments are ordered or spaced. */
export function isDeniedCall(denial: Denial, { tool, input }: Call): boolean {
  return denial.tool === tool && denial.digest === digestOf(normalised(input));
}

/** Whether this may be the denied call rephrased: it names the same recipient, path or URL. */
export function resemblesDeniedCall(denial: Denial, call: Call): boolean {
  if (denial.tool !== call.tool) return false;
  const named = valuesIn(call.input).flatMap((value) => [value, ...addressesIn(value)]);
  const subjects = new Set(denial.subjects);
  return isDeniedCall(denial, call) || named.some((value) => subjects.has(digestOf(value)));
}

export function afterRetry(denials: readonly Denial[], ids: readonly string[]): Denial[] {
  return denials.map((denial) => (ids.includes(denial.subtask) ? { ...denial, retried: true } : denial));
}

/** Lifts a denial when its call starts after a retry, which means that the user was asked again and consented. */
export function afterStart(denials: readonly Denial[], subtask: string, call: Call): Denial[] {
  return denials.filter(
    (denial) => !(denial.subtask === subtask && denial.retried && resemblesDeniedCall(denial, call)),
  );
}

/** The subtasks that a split or a replan adds or rewrites inherit the denials of those that it is about or removes. */
export function afterProposal(denials: readonly Denial[], ops: readonly Op[], about: string | undefined): Denial[] {
  const replaced = [about, ...removedIds(ops)];
  const written = ops.flatMap((op) => {
    if (op.type === "add-subtask") return op.subtask.id;
    return op.type === "set-subtask" && ["name", "description", "tools"].some((key) => key in op.fields) ? op.id : [];
  });
  const inherited = denials
    .filter(({ subtask }) => replaced.includes(subtask))
    .flatMap((denial) => written.map((subtask) => ({ ...denial, subtask })));
  const keyOf = ({ subtask, tool, digest, retried }: Denial) => JSON.stringify([subtask, tool, digest, retried]);
  return [...new Map([...denials, ...inherited].map((denial) => [keyOf(denial), denial])).values()];
}

/** Serializes arguments, ignoring the order of fields and list items, whitespace and empty fields. */
function normalised(value: unknown): string {
  if (!Array.isArray(value) && !isRecord(value)) return String(value ?? "").replace(/\s/g, "");
  const parts = Object.entries(value).flatMap(([key, inner]) => {
    const text = normalised(inner);
    return text === "" ? [] : Array.isArray(value) ? text : `${key}=(${text})`;
  });
  return parts.sort().join();
}

function valuesIn(value: unknown): string[] {
  if (Array.isArray(value) || isRecord(value)) return Object.values(value).flatMap(valuesIn);
  const text = typeof value === "string" || typeof value === "number" ? `${value}`.trim().toLowerCase() : "";
  return text === "" ? [] : [text];
}

function addressesIn(text: string): string[] {
  return text.split(/[\s<>,;"'()]+/).filter((word) => /[@/\\]/.test(word) && word.length > 1);
}

function digestOf(text: string): string {
  return hashOf(text, 16);
}
