import type { Plan, Subtask } from "../plan/schema";
import type { ReadFormat } from "./format-names";

/** Another tool's plan format. Each has its own file, and one entry in `format-list.ts`. */
export interface Format {
  /** The name for `--from` and `--to`. Two variants of one tool's format may share a name. */
  name: ReadFormat;
  /** The display name, as in "Read as Task Master". */
  title: string;
  /** Must be fast and never throw. The first format that returns true reads the file. */
  recognises(source: Source): boolean;
  /** Throws a `Refusal` that names the cause. With `--from`, it may be given a file that it did not recognise. */
  read(source: Source): Draft;
  write?(plan: Plan): Written;
  /** The format writes a group's own text. Other formats get that text in the first member's description. */
  writesGroupText?: boolean;
}

export interface Source {
  /** Decoded, with no byte order mark, and every line ending in "\n". */
  text: string;
  /** The parsed value, if the text is JSON. JSON Lines are parsed to an array. */
  json?: unknown;
  /** The requested tag or diagram. Pass it to `choosePart`. */
  part?: string;
  /** The active tag of the Task Master project that contains the file. */
  currentTag?: string;
  /** The fallback to use when the text is known to be a plan but has no steps. See `any-markdown.ts`. */
  leniency?: "sections" | "whole";
}

/** The first and the last line, counted from 1. */
export type Lines = readonly [number, number];

/** A task as parsed from a file. An item with children becomes a group, and its leaves become subtasks. */
export interface Item extends Partial<Omit<Subtask, "dependsOn">> {
  name: string;
  /** The dependencies that the file states. A parent, on either side, stands for all its leaves. */
  dependsOn?: readonly string[];
  /** Dependencies that are only implied by the format's order. See `order.ts`. */
  follows?: readonly Item[];
  children?: readonly Item[];
  lines?: Lines;
}

/** What a format parsed from a file, before ids are generated, parents expanded and the graph repaired. */
export interface Draft {
  plan?: Partial<Omit<Plan, "subtasks">>;
  items: readonly Item[];
  /** Where any `follows` come from, as a phrase for the import report, such as "its phases and [P] marks", from `msg`. */
  impliedBy?: string;
  parts?: Parts;
  /** One sentence for each kind of thing in the file that is not in the plan, from `msg`. */
  leftOut?: readonly string[];
}

export interface Parts {
  noun: "tag" | "diagram" | "part" | "plan" | "order";
  /** Unique within the file. Those that Planvas makes up are from `msg`. */
  names: readonly string[];
  chosen: string;
}

export interface Written {
  text: string;
  /** A phrase from `t` for each kind of thing in the plan that is not in the text: "the outcomes of 3 subtasks". */
  lost: string[];
}
