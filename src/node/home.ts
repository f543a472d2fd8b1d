import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ZodError, type ZodType } from "zod";
import { decodeText } from "../base/decode-text";
import { joinMessages, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { messageOf } from "../base/text";
import { readJsonText } from "../formats/json-text";
import { NO_SETTINGS, type StoredSettings, storedSettingsSchema } from "../llm/settings";
import { cannotRead, homePath } from "./file-errors";
import { writeAtomically } from "./files";

const OWNER_ONLY = 0o600;

/** The folder where the command keeps its data. */
export class Home {
  constructor(readonly path = homePath()) {}

  /** The token that a page needs to use the local server. It is stored, so that open pages survive a restart. */
  async token(): Promise<string> {
    const saved = (await this.read("token"))?.trim();
    if (saved) return saved;
    const token = randomBytes(24).toString("hex");
    await writeAtomically(join(this.path, "token"), token, OWNER_ONLY);
    return token;
  }

  async settings(): Promise<StoredSettings> {
    return (await this.readJson("settings.json", storedSettingsSchema)) ?? NO_SETTINGS;
  }

  saveSettings(settings: StoredSettings): Promise<void> {
    return this.writeJson("settings.json", settings);
  }

  /** Returns undefined if there is no such file. */
  async readJson<Value>(name: string, schema: ZodType<Value>): Promise<Value | undefined> {
    const text = await this.read(name);
    try {
      return text === undefined ? undefined : schema.parse(readJsonText(text));
    } catch (cause) {
      const advice = msg("{path} is damaged or from a newer Planvas. Fix or delete it.", {
        path: join(this.path, name),
      });
      throw new Refusal(joinMessages([advice, describeFault(cause)]), { cause });
    }
  }

  writeJson(name: string, value: object): Promise<void> {
    return writeAtomically(join(this.path, name), `${JSON.stringify(value, null, 2)}\n`, OWNER_ONLY);
  }

  private async read(name: string): Promise<string | undefined> {
    const path = join(this.path, name);
    if (!existsSync(path)) return undefined;
    const bytes = await readFile(path).catch((cause: unknown) => {
      throw new Refusal(cannotRead(path, cause), { cause });
    });
    try {
      return decodeText(bytes);
    } catch (cause) {
      throw new Refusal(msg("Cannot read {path}. {cause}", { path, cause: messageOf(cause) }), { cause });
    }
  }
}

/** Names the invalid field but never its value, which may be a key. */
function describeFault(cause: unknown): string {
  const issue = cause instanceof ZodError ? cause.issues[0] : undefined;
  if (!issue) return messageOf(cause);
  return issue.path.length > 0
    ? msg('At "{field}": {problem}.', { field: issue.path.join("."), problem: issue.message })
    : `${issue.message}.`;
}
