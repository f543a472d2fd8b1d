import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { tryParseJson } from "../../base/try-parse-json";
import type { PlanSummary } from "../../library/plan-summary";
import {
  type Excerpts,
  matchPassages,
  type Passage,
  passagesOf,
  passagesOfSummary,
  SEARCH_VERSION,
  vocabularyOf,
  wordsOf,
} from "../../library/search";
import type { Plan } from "../../plan/schema";
import { inSlices } from "./in-slices";

/** The vocabularies that do not fit are read from their files for each search. */
const MAX_BYTES = 32 * 2 ** 20;
/** Searches come in bursts, so the memory is freed this long after the last. */
const IDLE_MS = 5 * 60_000;

interface PlanText {
  vocabulary: Buffer;
  passages(): Passage[] | undefined;
}

/**
 * Searches plans without replaying them. Each has a file in `folder`, made by the first search after it changed, with
 * three lines: a stamp, its vocabulary and its passages. The files are a cache, and may be deleted at any time.
 */
export class SearchIndex {
  private readonly vocabularies = new Map<string, { stamp: string; vocabulary: Buffer }>();
  private bytes = 0;
  /** One search at a time, so that those typed during a slow first one use what it has read. */
  private readonly queue = pLimit(1);
  private idle: NodeJS.Timeout | undefined;

  constructor(
    private readonly folder: string,
    private readonly read: (key: string) => Promise<Plan | undefined>,
  ) {}

  /** `plans` is the whole library. */
  search(query: string, plans: readonly PlanSummary[]): Promise<string[]> {
    const words = wordsOf(query).map((word) => Buffer.from(word));
    return this.queue(async () => {
      if (!this.idle) this.removeFilesExcept(plans);
      clearTimeout(this.idle);
      this.idle = setTimeout(() => this.free(), IDLE_MS).unref();
      const found: string[] = [];
      await inSlices(plans, async (plan) => {
        const known = this.vocabularies.get(plan.key);
        const vocabulary = known?.stamp === stampOf(plan) ? known.vocabulary : await this.loadVocabulary(plan);
        if (words.every((word) => vocabulary.includes(word))) found.push(plan.key);
      });
      return found;
    });
  }

  async excerpts(query: string, plans: readonly PlanSummary[]): Promise<Excerpts> {
    const words = wordsOf(query);
    const found: Excerpts = [];
    await inSlices(plans, async (plan) => {
      const passages = this.readFile(plan)?.passages() ?? (await this.readJournal(plan)).passages();
      const where = matchPassages(passages ?? [], words)?.where;
      if (where) found.push([plan.key, where]);
    });
    return found;
  }

  /** Removes a plan's text from memory and from the disk. */
  erase(key: string): void {
    this.drop(key);
    rmSync(join(this.folder, key), { force: true });
  }

  private async loadVocabulary(plan: PlanSummary): Promise<Buffer> {
    const { vocabulary } = this.readFile(plan) ?? (await this.readJournal(plan));
    this.drop(plan.key);
    if (this.bytes + vocabulary.length > MAX_BYTES) return vocabulary;
    // A copy, or the whole file would stay in memory.
    const copy = Buffer.alloc(vocabulary.length, vocabulary);
    this.vocabularies.set(plan.key, { stamp: stampOf(plan), vocabulary: copy });
    this.bytes += copy.length;
    return copy;
  }

  private readFile(plan: PlanSummary): PlanText | undefined {
    try {
      const bytes = readFileSync(join(this.folder, plan.key));
      const first = bytes.indexOf("\n");
      const second = bytes.indexOf("\n", first + 1);
      if (second < 0 || bytes.toString("utf8", 0, first) !== stampOf(plan)) return undefined;
      const passages = () => tryParseJson(bytes.toString("utf8", second + 1)) as Passage[] | undefined;
      return { vocabulary: bytes.subarray(first + 1, second), passages };
    } catch {
      return undefined;
    }
  }

  private async readJournal(summary: PlanSummary): Promise<PlanText> {
    const plan = await this.read(summary.key).catch(() => undefined);
    const passages = plan ? passagesOf(plan) : passagesOfSummary(summary);
    const vocabulary = vocabularyOf(passages);
    // A running plan's file would be out of date at once.
    if (plan && !summary.running)
      this.writeFile(summary.key, [stampOf(summary), vocabulary, JSON.stringify(passages)].join("\n"));
    return { vocabulary: Buffer.from(vocabulary), passages: () => passages };
  }

  /** Not synced, as a thousand syncs would take seconds. Without the file, the next search is only slower. */
  private writeFile(key: string, text: string): void {
    const draft = join(this.folder, `${process.pid}.tmp`);
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, text, { mode: 0o600 });
      renameSync(draft, join(this.folder, key));
    } catch {}
  }

  /** A journal may have been deleted by hand, and its text must not outlive it. */
  private removeFilesExcept(plans: readonly PlanSummary[]): void {
    const keys = new Set(plans.map(({ key }) => key));
    try {
      for (const name of readdirSync(this.folder)) if (!keys.has(name)) this.erase(name);
    } catch {
      // Nothing has been searched yet.
    }
  }

  private drop(key: string): void {
    this.bytes -= this.vocabularies.get(key)?.vocabulary.length ?? 0;
    this.vocabularies.delete(key);
  }

  private free(): void {
    this.vocabularies.clear();
    [this.bytes, this.idle] = [0, undefined];
  }
}

function stampOf({ length, updatedAt }: PlanSummary): string {
  return `${SEARCH_VERSION} ${length} ${updatedAt}`;
}
