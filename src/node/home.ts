import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { readJsonText } from "../formats/json-text";
import { NO_SETTINGS, type StoredSettings, storedSettingsSchema } from "../llm/settings";
import { Refusal } from "../plan/refusal";
import { writeWhole } from "./files";

const FOR_THE_USER_ALONE = 0o600;

/** The folder where the command keeps its data. */
export class Home {
  constructor(readonly path = process.env.PLANVAS_HOME || join(homedir(), ".planvas")) {}

  /** What a page must show to use the local server. It lasts, so that open pages outlive a restart. */
  async token(): Promise<string> {
    const kept = (await this.read("token"))?.trim();
    if (kept) return kept;
    const token = randomBytes(24).toString("hex");
    await writeWhole(join(this.path, "token"), token, FOR_THE_USER_ALONE);
    return token;
  }

  async settings(): Promise<StoredSettings> {
    const text = await this.read("settings.json");
    try {
      return text === undefined ? NO_SETTINGS : storedSettingsSchema.parse(readJsonText(text));
    } catch (cause) {
      const path = join(this.path, "settings.json");
      throw new Refusal(`${path} is damaged or from a newer Planvas. Mend or delete it.`, { cause });
    }
  }

  saveSettings(settings: StoredSettings): Promise<void> {
    return writeWhole(join(this.path, "settings.json"), `${JSON.stringify(settings, null, 2)}\n`, FOR_THE_USER_ALONE);
  }

  private async read(name: string): Promise<string | undefined> {
    const path = join(this.path, name);
    return existsSync(path) ? new TextDecoder().decode(await readFile(path)) : undefined;
  }
}
