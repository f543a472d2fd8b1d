import { formatList } from "../base/i18n";
import { atMost } from "../base/messages";
import type { Finding } from "../engine/journal/finding";

const MAX_IDS = 8;

/** A finding on one line, with ids that the reader can search the file for. */
export function warningLine({ check, ids, message }: Finding): string {
  const quoted = ids.map((id) => JSON.stringify(id));
  const about = formatList(atMost(quoted, MAX_IDS));
  return `warning: ${about && `${about}: `}${message} [${check}]`;
}
