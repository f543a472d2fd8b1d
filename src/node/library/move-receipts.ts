import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { cannotWrite } from "../file-errors";
import { StorageFailure } from "../files";

/**
 * For each plan that came from a browser, a file with the checksums of the histories that it was given. The file
 * outlives the plan, so that the browser's copy does not bring back what the user has deleted.
 */
export class MoveReceipts {
  constructor(private readonly folder: string) {}

  read(key: string): { checksums: string[]; erased: boolean } | undefined {
    const path = [this.erasedPath(key), this.path(key)].find((each) => existsSync(each));
    if (!path) return undefined;
    return { checksums: readFileSync(path, "utf8").split("\n").filter(Boolean), erased: path !== this.path(key) };
  }

  /** Without a checksum, notes only that the plan is about to arrive. */
  write(key: string, checksum?: string): void {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      appendFileSync(this.path(key), checksum ? `\n${checksum}\n` : "", { mode: 0o600 });
    } catch (cause) {
      throw new StorageFailure(cannotWrite(this.path(key), cause), { cause });
    }
  }

  /** A rename, because that works on a full disk. */
  markErased(key: string): void {
    if (existsSync(this.path(key))) renameSync(this.path(key), this.erasedPath(key));
  }

  private path(key: string): string {
    return join(this.folder, key);
  }

  private erasedPath(key: string): string {
    return join(this.folder, `${key}.erased`);
  }
}
