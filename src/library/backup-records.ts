import { decodeText } from "../base/decode-text";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { BACKUP_FORMAT, BACKUP_VERSION } from "../formats/backup-mark";
import { readJsonText } from "../formats/json-text";
import { ENVELOPE_JSON_LIMITS } from "../plan/json-limits";
import { isRecord } from "../plan/schema";

/** A library may have any number of plans, so the number of JSON values is not limited. */
const LIMITS = { ...ENVELOPE_JSON_LIMITS, values: Number.POSITIVE_INFINITY };
const SCAN_BYTES = 2 ** 20;
const [NEWLINE, COMMA, BRACKET] = [0x0a, 0x2c, 0x5d];

// As Planvas writes a backup, the first line opens the list of plans, and each plan ends with a line that begins with "]".
const HEAD = new RegExp(
  `^\\{"format":"${BACKUP_FORMAT}","version":${BACKUP_VERSION},"createdAt":"[\\w:.-]*","plans":\\[\\n(?=\\{"name":)`,
);
const TAIL = /\n\][^\n]*\}\n\]\}\n$/;
const END = "]}\n";

/**
 * For each plan of a backup, a function that returns its JSON value or throws. A file as Planvas wrote it is parsed a
 * plan at a time. One that is cut off, or that an editor has laid out anew, is parsed whole.
 */
export async function* backupRecords(file: Blob): AsyncGenerator<() => Promise<unknown>> {
  const [head, tail] = await Promise.all([bytesOf(file.slice(0, 200)), bytesOf(file.slice(-200))]);
  const start = HEAD.exec(String.fromCharCode(...head))?.[0].length;
  if (start && TAIL.test(String.fromCharCode(...tail))) return yield* splitPlans(file.slice(start, -END.length));
  for (const plan of plansIn(decodeText(await bytesOf(file)))) yield async () => plan;
}

async function* splitPlans(plans: Blob): AsyncGenerator<() => Promise<unknown>> {
  let record = { start: 0, linesBefore: 1 };
  let lines = record.linesBefore;
  let firstOfLine: number | undefined;
  let lastOfLine: number | undefined;
  for (let offset = 0; offset < plans.size; offset += SCAN_BYTES) {
    const bytes = await bytesOf(plans.slice(offset, offset + SCAN_BYTES));
    for (let from = 0; from < bytes.length; ) {
      const end = bytes.indexOf(NEWLINE, from);
      firstOfLine ??= bytes[from];
      lastOfLine = bytes[(end < 0 ? bytes.length : end) - 1] ?? lastOfLine;
      if (end < 0) break;
      lines++;
      from = end + 1;
      if (firstOfLine === BRACKET) {
        const { start, linesBefore } = record;
        const text = plans.slice(start, offset + end - (lastOfLine === COMMA ? 1 : 0));
        // Blank lines in place of those before it make an error name the line in the file.
        yield () => parse(text).catch(() => parse(new Blob(["\n".repeat(linesBefore), text])));
        record = { start: offset + from, linesBefore: lines };
      }
      firstOfLine = undefined;
    }
  }
}

async function bytesOf(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}

async function parse(json: Blob): Promise<unknown> {
  return readJsonText(decodeText(await bytesOf(json)), LIMITS);
}

function plansIn(text: string): unknown[] {
  if (text.trim() === "") throw new Refusal(msg("It is empty."));
  const json = readJsonText(text, LIMITS);
  if (!isRecord(json) || json.format !== BACKUP_FORMAT) {
    throw new Refusal(msg('It is not a Planvas backup: its "format" is not "{format}".', { format: BACKUP_FORMAT }));
  }
  if (Number(json.version) > BACKUP_VERSION) {
    throw new Refusal(
      msg("It is in backup version {found}, and this Planvas reads version {known}. Update Planvas to restore it.", {
        found: `${json.version}`,
        known: BACKUP_VERSION,
      }),
    );
  }
  if (Number(json.version) !== BACKUP_VERSION)
    throw new Refusal(msg('Its "version" must be {version}.', { version: BACKUP_VERSION }));
  if (!Array.isArray(json.plans)) throw new Refusal(msg('It has no "plans" list.'));
  return json.plans;
}
