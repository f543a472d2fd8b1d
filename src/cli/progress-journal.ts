import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tryParseJson } from "../base/try-parse-json";
import { JsonLinesFile } from "../node/journal/json-lines-file";
import type { Plan } from "../plan/schema";
import { type ProgressRecord, recordSchema } from "./progress-records";

/** The file beside a plan's file that holds what a run has done since it last rewrote that file. */
export class ProgressJournal {
  private readonly file: JsonLinesFile;

  /** `planPath` is canonical, so that every name of the plan's file leads to the same journal. */
  constructor(planPath: string) {
    this.file = new JsonLinesFile(`${planPath}.journal`);
  }

  /** Skips a line that a kill or a full disk cut short. Nothing was built on it. */
  recordsFor({ id }: Plan): ProgressRecord[] {
    const records = this.file.read(0).flatMap((line) => recordSchema.safeParse(tryParseJson(line)).data ?? []);
    return records.filter(({ plan }) => plan === id);
  }

  /** Returns about how many bytes it wrote. They survive a kill at once, and a power cut a moment later. */
  append(record: ProgressRecord): number {
    const line = JSON.stringify(record);
    this.file.write(line);
    this.file.syncSoon();
    return line.length;
  }

  /** Resolves once every record would survive a power cut. A journal is removed only after the plan's file is synced. */
  async sync(): Promise<void> {
    await this.file.sync().catch((error: unknown) => existsSync(this.file.path) && Promise.reject(error));
  }

  remove(): Promise<void> {
    return rm(this.file.path, { force: true });
  }
}
