import * as z from "zod";
import type { Message } from "../base/messages";
import type { Entry } from "../engine/journal/events";
import type { PlainSnapshot } from "../engine/journal/snapshot";
import type { PlanSummary } from "../library/plan-summary";
import type { Excerpts } from "../library/search";
import { RUN_REQUESTS, type RunMessage } from "./runs";

/** A key is used as a file name and in URLs. Lower case only, as some file systems ignore case. */
export const PLAN_KEY = /^[a-z0-9][a-z0-9_-]{0,99}$/;

/** The most that a page may upload for one plan. It is also about the longest string that a browser can hold. */
export const MAX_HISTORY_BYTES = 500 * 2 ** 20;

const key = z.string().regex(PLAN_KEY);
const length = z.int().nonnegative();
const entries = z.array(z.unknown()).min(1);
/** Tells apart the journals that one page has open, which may be of the same plan. */
const journal = z.int();

const requestSchema = z.discriminatedUnion("type", [
  ...RUN_REQUESTS,
  /** Answered once the page has been sent the whole list, and every change to it so far. */
  z.object({ type: z.literal("sync") }),
  z.object({ type: z.literal("search"), query: z.string() }),
  z.object({ type: z.literal("excerpts"), query: z.string(), keys: z.array(key) }),
  z.object({ type: z.literal("seen"), key }),
  /** With `whole`, the answer has every entry after the first `length`, and never a snapshot in their place. */
  z.object({ type: z.literal("read"), key, length, whole: z.boolean() }),
  z.object({ type: z.literal("recent"), key, length }),
  /** Asks to be sent the entries after the first `length`, and all that come later. */
  z.object({ type: z.literal("follow"), key, journal, length }),
  z.object({ type: z.literal("unfollow"), key, journal }),
  /**
   * An append that starts a run also asks for its lease. One that is sent twice is stored once. A long one has the id of
   * an upload in place of its entries.
   */
  z.object({ type: z.literal("append"), key, journal, length, entries: z.union([entries, z.int()]) }),
  z.object({ type: z.literal("dismiss-damage"), key }),
  /** A part of a history, as JSON Lines. The request that uses the history names it by `upload`. */
  z.object({ type: z.literal("upload"), upload: z.int(), text: z.string() }),
  z.object({ type: z.literal("add"), key, upload: z.int(), inBin: z.boolean() }),
  /** Hands over a plan from the browser's storage. Without `upload`, only asks whether the library has had it. */
  z.object({
    type: z.literal("move"),
    key,
    checksum: z.string(),
    deletedAt: z.number().nonnegative().optional(),
    upload: z.int().optional(),
    /** Ends its name if it is kept beside another version. It is in the reader's language. */
    suffix: z.string().max(100).optional(),
  }),
  z.object({ type: z.literal("place") }),
  /** Takes or frees a lock that all browsers share. The answer says whether the page has it. */
  z.object({ type: z.literal("lock"), name: z.string().max(200), held: z.boolean() }),
  z.object({ type: z.literal("bin"), key, inBin: z.boolean() }),
  z.object({ type: z.literal("erase"), plans: z.array(z.object({ key, deletedAt: z.number().optional() })) }),
]);

export type LibraryRequest = z.infer<typeof requestSchema>;

/** What became of a plan from a browser's storage. */
export interface Arrival {
  /**
   * `continued`: the library had the start of its history. `copied`: the library has another version, so both are kept.
   * `erased`: the user has deleted it for good. `missing`: its file was removed in some other way.
   */
  outcome: "added" | "continued" | "copied" | "present" | "erased" | "missing";
  /** Its key in the library. */
  key: string;
  /** The journal's length, if it has just been written. */
  length?: number;
}

/** The answer to each kind of request. */
export interface LibraryAnswers extends Record<LibraryRequest["type"], unknown> {
  search: string[];
  excerpts: Excerpts;
  read: { snapshot?: PlainSnapshot; entries: Entry[] };
  recent: Entry[];
  /** What to tell the user, if the journal has been repaired. */
  follow: string | undefined;
  append: boolean;
  move: Arrival | undefined;
  /** Where the library is. `account` is a digest of the machine's name and the user's home folder. */
  place: { folder: string; account: string };
  lock: boolean;
  erase: string[];
}

export const pageMessageSchema = z.object({ id: z.int(), request: requestSchema });
export type PageMessage = z.infer<typeof pageMessageSchema>;

export type ServerMessage = { messages?: Message[] } & (
  | RunMessage
  | { type: "answer"; id: number; answer: unknown }
  /** With `temporary`, the request was in order but the disk failed. */
  | { type: "refused"; id: number; message: string; temporary: boolean }
  /** The first message lists all plans, and later ones only those that changed. */
  | { type: "plans"; plans: PlanSummary[]; all?: true; gone?: string }
  | { type: "show"; key: string }
  /** The journal's file was rewritten or deleted, so it is no longer followed. */
  | { type: "file-changed"; journal: number }
  | { type: "write-failed"; journal: number; message: string }
  | { type: "entries"; journal: number; after: number; entries: Entry[] }
);
