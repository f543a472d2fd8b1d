import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { joinMessages, msg } from "../base/messages";
import { messageOf } from "../base/text";

const CAUSES: Partial<Record<string, string>> = {
  EACCES: msg("Permission denied"),
  EPERM: msg("Operation not permitted"),
  EROFS: msg("Read-only file system"),
  ENOENT: msg("No such file or directory"),
  ENOTDIR: msg("Not a directory"),
  EISDIR: msg("It is a folder"),
  ENOSPC: msg("No space left on device"),
  EFBIG: msg("File too large"),
};

/** Unlike a full disk, these will not pass by themselves. */
const UNUSABLE = ["EACCES", "EPERM", "EROFS", "ENOTDIR", "EISDIR", "EEXIST", "ELOOP", "ENAMETOOLONG", "ENOENT"];

/** The folder where the command keeps its data. */
export function homePath(): string {
  return process.env.PLANVAS_HOME || join(homedir(), ".planvas");
}

/** The system's reason, with no full stop. */
export function describeFileError(error: unknown): string {
  const [code = "", cause = messageOf(error)] =
    getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return CAUSES[code] ?? cause.replace(/^./, (first) => first.toUpperCase());
}

export function cannotWrite(path: string, error: unknown): string {
  const failure = msg("Cannot write {path}. {cause}.", { path, cause: describeFileError(error) });
  return joinMessages([failure, homeAdvice(path, error)]);
}

export function cannotRead(path: string, error: unknown): string {
  const failure = msg("Cannot read {path}. {cause}.", { path, cause: describeFileError(error) });
  return joinMessages([failure, homeAdvice(path, error)]);
}

function homeAdvice(path: string, error: unknown): string | false {
  const folder = resolve(homePath());
  return (
    UNUSABLE.includes((error as NodeJS.ErrnoException).code ?? "") &&
    (resolve(path) + sep).startsWith(folder + sep) &&
    msg("Planvas keeps its data in {folder}. Make that a folder you can write to, or set PLANVAS_HOME to another.", {
      folder,
    })
  );
}
