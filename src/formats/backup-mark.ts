import { decodeText } from "../base/decode-text";

export const BACKUP_FORMAT = "planvas-backup";
export const BACKUP_VERSION = 1;
/** About the longest string that a browser can hold. */
export const MAX_BACKUP_BYTES = 500e6;

/** Looks only for the format marker, so that a truncated or damaged backup is still recognised. */
export function isBackup(bytes: Uint8Array): boolean {
  return new RegExp(`"format"\\s*:\\s*"${BACKUP_FORMAT}"`).test(decodeText(bytes, { truncated: true }));
}
