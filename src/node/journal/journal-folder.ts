import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { PLAN_KEY } from "../../protocol/library";
import type { Home } from "../home";
import { FileJournal } from "./file-journal";
import { RepairingJournal } from "./repairing-journal";
import { watchFolder } from "./watch-folder";

const EXTENSION = ".jsonl";
/** An empty file beside a journal, made when the plan is moved to the bin. */
export const IN_BIN = ".bin";
/** An empty file beside a journal, there from the end of a run until the user looks at the plan. */
export const UNSEEN = ".unseen";

/** A folder of journals by key, shared by every process that names it. */
export class JournalFolder {
  private readonly listeners = new Set<(key: string) => void>();
  private stopWatching: (() => void) | undefined;

  constructor(readonly path: string) {}

  /** A journal that was never appended to is empty, and has no file. */
  journal(key: string): FileJournal {
    return new FileJournal(this.pathOf(key), this.subscriberTo(key));
  }

  repairingJournal(key: string): FileJournal {
    return new RepairingJournal(this.pathOf(key), this.subscriberTo(key));
  }

  private subscriberTo(key: string): FileJournal["subscribe"] {
    return (listener) => this.watch((changed) => changed === key && listener());
  }

  pathOf(key: string, extension = EXTENSION): string {
    if (!PLAN_KEY.test(key)) {
      throw new Refusal(
        msg('"{key}" cannot name a plan. Use up to 100 small letters, digits, hyphens and underscores.', { key }),
      );
    }
    return join(this.path, `${key}${extension}`);
  }

  /** The keys that have a file with one of these extensions. */
  async keys(extensions = [EXTENSION]): Promise<string[]> {
    const names = await readdir(this.path).catch((error: NodeJS.ErrnoException) =>
      error.code === "ENOENT" ? [] : Promise.reject(error),
    );
    return names.flatMap((name) => keyOf(name, extensions) ?? []);
  }

  /** Reports each journal that any process creates, appends to, bins or deletes. It keeps no process alive. */
  watch(listener: (key: string) => void): () => void {
    this.stopWatching ??= watchFolder(this.path, (name) => {
      const key = keyOf(name, [EXTENSION, IN_BIN, UNSEEN]);
      if (key) for (const each of this.listeners) each(key);
    });
    this.listeners.add(listener);
    return () => {
      this.listeners.delete(listener);
      if (this.listeners.size > 0) return;
      this.stopWatching?.();
      this.stopWatching = undefined;
    };
  }
}

/** The folder in which agents store their plans, and from which the local server serves them. */
export function agentPlansFolder(home: Home): JournalFolder {
  return new JournalFolder(join(home.path, "agent-plans"));
}

function keyOf(name: string, extensions: readonly string[]): string | undefined {
  const extension = extensions.find((each) => name.endsWith(each));
  const key = extension && name.slice(0, -extension.length);
  return key && PLAN_KEY.test(key) ? key : undefined;
}
