import { msg } from "../../base/messages";
import { messageOf } from "../../base/text";
import { StorageFailure, writeAtomically } from "../files";

/** Writes a file of a job's. A failure pauses the run, so its message says how to go on. */
export function writePrivateFile(path: string, text: string): Promise<void> {
  return writeAtomically(path, text, 0o600).catch((cause: unknown) => {
    throw new StorageFailure(
      msg("{cause} Free some space or correct the permissions, then resume.", { cause: messageOf(cause) }),
      { cause },
    );
  });
}
