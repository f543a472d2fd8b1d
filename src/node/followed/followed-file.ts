import { createHash } from "node:crypto";
import { basename } from "node:path";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { importPlan } from "../../formats/import-plan";
import { type ImportOptions, reportOf } from "../../formats/import-report";
import { planFromJson } from "../../formats/plan-json";
import { repairPlan } from "../../formats/read-plan";
import { partOf, writeBack } from "../../formats/write-back/write-back";
import type { FileUpdate, ReadingWithReport, SaveReply } from "../../protocol/followed";
import { currentTagFor } from "../task-master-tag";
import { withTaskMasterLock } from "./task-master-lock";
import { WatchedFile } from "./watched-file";

/** A followed file, which is read and saved as a plan. */
export class FollowedFile {
  static async open(id: string, path: string): Promise<FollowedFile> {
    return new FollowedFile(id, await WatchedFile.open(path));
  }

  private constructor(
    private readonly id: string,
    readonly watched: WatchedFile,
  ) {}

  async readUpdate(part: string | undefined, knownVersion: string | undefined): Promise<FileUpdate> {
    const currentTag = part === undefined ? await currentTagFor(this.watched.path) : undefined;
    const { content } = this.watched;
    if (!content.bytes) return { problem: content.problem };
    if (versionOf(content.bytes) === knownVersion) return { unchanged: true };
    const update = this.tryRead(content.bytes, { part, currentTag });
    if ("file" in update)
      return content.cutOff ? { problem: msg("It stops in the middle of a line."), looksTruncated: true } : update;
    const defaultPart = part === undefined || content.cutOff ? update : this.tryRead(content.bytes, {});
    if (!("file" in defaultPart)) return update;
    // The requested tag or diagram is gone. If the file has no parts any more, follow all of it.
    const { parts, part: only } = defaultPart.file;
    if (only === undefined) return defaultPart;
    return { ...update, parts: { noun: parts?.noun ?? "tag", names: parts?.names ?? [only], chosen: part ?? "" } };
  }

  async save(version: string, part: string | undefined, json: unknown): Promise<SaveReply> {
    const { bytes: current } = this.watched.content;
    if (!current || versionOf(current) !== version) return { outdated: true };
    const { plan } = repairPlan(planFromJson(json, () => this.id));
    const written = writeBack(current, plan, { part, fileName: basename(this.watched.path) });
    const bytes = Buffer.from(written.bytes);
    const saved = this.read(bytes, { part });
    const replace = () => this.watched.replace(current, bytes);
    const replaced = await (saved.file.format === "taskmaster"
      ? withTaskMasterLock(this.watched.path, replace)
      : replace());
    return replaced ? { saved, renamed: written.renamed } : { outdated: true };
  }

  private tryRead(bytes: Buffer, options: ImportOptions): ReadingWithReport | { problem: string } {
    try {
      return this.read(bytes, options);
    } catch (error) {
      if (error instanceof Refusal) return { problem: error.message };
      throw error;
    }
  }

  private read(bytes: Buffer, options: ImportOptions): ReadingWithReport {
    const { path } = this.watched;
    const name = basename(path);
    const imported = importPlan(bytes, () => this.id, { ...options, fileName: name });
    const { plan, format, formatTitle, parts } = imported;
    const facts = { id: this.id, name, path, version: versionOf(bytes), format, formatTitle };
    return { file: { ...facts, part: partOf(imported, bytes), parts }, plan, report: reportOf(imported) };
  }
}

/**
 * Raise this when the same bytes start to parse as a different plan. A page then rereads the file before it can save.
 * Otherwise the difference between the two parses would be written to the file as the user's edits.
 */
const READER_REVISION = "2";

function versionOf(bytes: Buffer): string {
  return createHash("sha256").update(READER_REVISION).update(bytes).digest("hex").slice(0, 32);
}
