import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { open, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { english } from "../../base/format-message";
import { addMessages, msg, withMessages } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { tryParseJson } from "../../base/try-parse-json";
import {
  type TranscriptUpdate,
  transcriptPrefix,
  transcriptUpdateSchema,
} from "../../engine/executors/coding/transcript";
import { omitUndefined } from "../../plan/records";
import type { TranscriptPage } from "../../protocol/coding-watch";
import type { Home } from "../home";

const NAME = /^[0-9a-f]{24}-[0-9a-z]{1,64}$/;
const BATCH_MS = 100;
const NEWLINE = 0x0a;
const ORPHAN_DAYS = 30;

/** A file that outgrows this loses its older half. */
const MAX_FILE_BYTES = 16_000_000;
/** The characters of one update's text, input or output. */
const MAX_TEXT = 32_000;
/** Only this much of a command's output is written as it comes. Its end follows when it exits. */
const MAX_OUTPUT = 256_000;
const MAX_TODOS = 100;
/** More than the longest line. */
const PAGE_BYTES = 1_000_000;

/** What one transcript has yet to write. */
interface Unwritten {
  updates: TranscriptUpdate[];
  /** How much the latest command has printed, and the end of what was past the limit. */
  printed: number;
  tail: string;
  hasGap?: boolean;
}

/** What agents and commands did, as one private JSON Lines file for each job. Any process may read while one writes. */
export class Transcripts {
  private readonly folder: string;
  private readonly unwritten = new Map<string, Unwritten>();
  private timer?: NodeJS.Timeout;

  constructor(home: Home) {
    this.folder = join(home.path, "transcripts");
  }

  /** Never throws. Call `flush` before the process exits. */
  record(name: string, update: TranscriptUpdate): void {
    const unwritten = this.unwritten.get(name) ?? { updates: [], printed: 0, tail: "" };
    this.unwritten.set(name, unwritten);
    for (const kept of withinOutputLimit(unwritten, update)) add(unwritten.updates, kept);
    this.timer ??= setTimeout(() => this.flush(), BATCH_MS);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const [name, unwritten] of this.unwritten) {
      const lines = unwritten.updates.splice(0).map((update) => lineOf(clipped(update)));
      if (lines.length === 0) continue;
      // A failed write may have left half a line.
      if (unwritten.hasGap)
        lines.unshift("\n", lineOf({ type: "step", text: msg("A part could not be written to disk") }));
      try {
        this.append(name, lines.join(""));
        unwritten.hasGap = false;
      } catch {
        unwritten.hasGap = true;
      }
    }
  }

  /** The whole lines after `cursor`, or from the start if the file has been replaced since. Skips damaged ones. */
  async read(name: string, cursor = ""): Promise<TranscriptPage> {
    const file = await open(this.pathOf(name)).catch((error: NodeJS.ErrnoException) =>
      error.code === "ENOENT" ? undefined : Promise.reject(error),
    );
    if (!file) return { updates: [], fromStart: true, more: false };
    try {
      const { ino, size } = await file.stat();
      const [, inode, offset] = /^(\d+)-(\d+)$/.exec(cursor) ?? [];
      const from = Number(inode) === ino && Number(offset) <= size ? Number(offset) : 0;
      const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.min(size - from, PAGE_BYTES)), {
        position: from,
      });
      const more = bytesRead === PAGE_BYTES;
      const end = buffer.lastIndexOf(NEWLINE) + 1 || (more ? bytesRead : 0);
      const lines = buffer.toString("utf8", 0, end).split("\n");
      const updates = lines.flatMap((line) => readLine(line) ?? []);
      return { updates, cursor: `${ino}-${from + end}`, fromStart: from === 0, more };
    } finally {
      await file.close();
    }
  }

  /** Deletes the transcripts of the plans with these ids. */
  async erase(planIds: readonly string[]): Promise<void> {
    const names = (await this.files()).filter(belongsTo(planIds));
    await Promise.all(names.map((name) => rm(join(this.folder, name), { force: true })));
  }

  /** Deletes old transcripts that no plan in the library has, such as those of `planvas run FILE`. */
  async tidy(planIds: () => Promise<string[]>): Promise<void> {
    const old: string[] = [];
    for (const name of await this.files()) {
      const { mtimeMs } = await stat(join(this.folder, name));
      if (Date.now() - mtimeMs > ORPHAN_DAYS * 86_400_000) old.push(name);
    }
    if (old.length === 0) return;
    const isKept = belongsTo(await planIds());
    for (const name of old) if (!isKept(name)) await rm(join(this.folder, name), { force: true });
  }

  private files(): Promise<string[]> {
    return readdir(this.folder).catch(() => []);
  }

  private append(name: string, text: string): void {
    const path = this.pathOf(name);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    appendFileSync(path, text, { mode: 0o600 });
    if (statSync(path).size <= MAX_FILE_BYTES) return;
    const bytes = readFileSync(path);
    const newer = bytes.subarray(bytes.indexOf(NEWLINE, bytes.length - MAX_FILE_BYTES / 2) + 1);
    const note = lineOf({ type: "step", text: msg("The start of this long transcript was dropped") });
    // It is a new file, by which a reader knows that its cursor is out of date.
    writeFileSync(`${path}.new`, Buffer.concat([Buffer.from(note), newer]), { mode: 0o600 });
    renameSync(`${path}.new`, path);
  }

  /** A name comes from a journal, which may come from anyone. */
  private pathOf(name: string): string {
    if (!NAME.test(name)) throw new Refusal(msg("That is not the name of a transcript."));
    return join(this.folder, `${name}.jsonl`);
  }
}

const lineOf = (update: TranscriptUpdate) => `${JSON.stringify(withMessages(update))}\n`;

/** Another process may have written it, so its messages are taken in here. */
function readLine(line: string): TranscriptUpdate | undefined {
  const json = tryParseJson(line);
  const update = transcriptUpdateSchema.safeParse(json).data;
  const { messages } = Object(json);
  if (update && Array.isArray(messages)) addMessages(messages);
  return update;
}
const leftOut = (length: number) =>
  english("\n[{length, plural, one {# character} other {# characters}} left out]\n", { length });

function belongsTo(planIds: readonly string[]): (name: string) => boolean {
  const prefixes = planIds.map((id) => transcriptPrefix({ id }));
  return (name) => prefixes.some((prefix) => name.startsWith(prefix));
}

/** A command that prints without end must not push the agent's work out of the file. */
function withinOutputLimit(unwritten: Unwritten, update: TranscriptUpdate): TranscriptUpdate[] {
  const { printed, tail } = unwritten;
  if (update.type === "output") {
    const room = Math.max(0, MAX_OUTPUT - printed);
    unwritten.printed += update.text.length;
    unwritten.tail = (tail + update.text.slice(room)).slice(-MAX_TEXT / 2);
    return room > 0 ? [{ type: "output", text: update.text.slice(0, room) }] : [];
  }
  if (update.type !== "command" && update.type !== "exit") return [update];
  Object.assign(unwritten, { printed: 0, tail: "" });
  const skipped = printed - MAX_OUTPUT - tail.length;
  return tail ? [{ type: "output", text: (skipped > 0 ? leftOut(skipped) : "") + tail }, update] : [update];
}

/** Joins an update to the one before it, if it only continues that. */
function add(updates: TranscriptUpdate[], update: TranscriptUpdate): void {
  const last = updates.at(-1);
  if (update.type === "message" || update.type === "thought" || update.type === "output") {
    const text = (last?.type === update.type && updates.pop() ? last.text : "") + update.text;
    for (let at = 0; at < text.length; at += MAX_TEXT) updates.push({ ...update, text: text.slice(at, at + MAX_TEXT) });
  } else if (update.type === "tool" && last?.type === "tool" && last.id === update.id) {
    updates[updates.length - 1] = { ...last, ...omitUndefined(update) };
  } else updates.push(update);
}

function clipped(update: TranscriptUpdate): TranscriptUpdate {
  if (update.type === "todo") {
    const entries = update.entries.slice(0, MAX_TODOS).map(({ text, status }) => ({ text: clip(text, 500), status }));
    return { ...update, entries };
  }
  const long = Object.entries(update).flatMap(([key, value]) =>
    typeof value === "string" && value.length > MAX_TEXT ? [[key, clip(value, MAX_TEXT)]] : [],
  );
  return { ...update, ...Object.fromEntries(long) };
}

function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length / 2)}${leftOut(text.length - length)}${text.slice(-length / 2)}`.toWellFormed();
}
