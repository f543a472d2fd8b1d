import { createStore } from "zustand";
import { t } from "../../../base/i18n";
import { memo } from "../../../base/memo";
import { Refusal } from "../../../base/refusal";
import { messageOf } from "../../../base/text";
import { readFollowed, saveFollowed, watchFollowed } from "../../../browser/followed-file";
import { withLibraryLock } from "../../../browser/library-lock";
import { isServedLocally } from "../../../browser/local-server";
import { planPreferenceKey } from "../../../browser/plan-preferences";
import { preferences } from "../../../browser/preferences";
import { mergeFileReading } from "../../../external/following/actions";
import { conflictsOf, unsavedEditsOf } from "../../../external/following/edits";
import type { Parts } from "../../../formats/format";
import type { ReadingWithReport } from "../../../protocol/followed";
import type { Editor } from "../../editor/editor";
import { dismissImportReport } from "../../editor/import-report";
import { saveFollowReport } from "./open-followed";

interface FollowState {
  /** Why the server is unreachable. */
  connectionError?: string;
  /** Why the file's current content could not be loaded. */
  problem?: string;
  /** The file looks wrong, but the user may choose to load it anyway. */
  looksTruncated?: boolean;
  /** The file's tags or diagrams, when the followed one no longer exists. */
  parts?: Parts;
  saving?: boolean;
  dialog?: "conflicts" | "run";
}

type SaveResult = "saved" | "nothing" | "conflicts" | "outdated" | "unreadable";

/** Keeps an open plan in sync with its file, and saves edits to the file. */
class Follower {
  readonly store = createStore<FollowState>(() => ({}));
  private repairs: string | undefined;

  constructor(private readonly editor: Editor) {}

  /** Follows until `signal` aborts. */
  follow(id: string, signal: AbortSignal): void {
    const { view } = this.editor;
    const unsubscribe = view.subscribe(({ state: { followed } }, { state: before, selection: { ids } }) => {
      const renamed = new Map(followed?.file === before.followed?.file ? [] : followed?.renamed);
      if (ids.some((one) => renamed.has(one))) this.editor.select({ ids: ids.map((one) => renamed.get(one) ?? one) });
    });
    signal.addEventListener("abort", unsubscribe);
    const onLost = (connectionError: string) => this.store.setState({ connectionError });
    if (isServedLocally()) void watchFollowed(id, signal, () => this.withFileLock(() => this.reload()), onLost);
    else onLost(t("To follow the file, run planvas with its name."));
  }

  async save(): Promise<SaveResult> {
    this.store.setState({ saving: true });
    return this.withFileLock(() => this.write()).finally(() => this.store.setState({ saving: false }));
  }

  private async write(): Promise<SaveResult> {
    const { live } = this.editor;
    const { state } = live;
    const { plan, followed } = state;
    if (!followed || unsavedEditsOf(state).length === 0) return "nothing";
    if (conflictsOf(state).length > 0) return "conflicts";
    const { id, version, part } = followed.file;
    const reply = await saveFollowed(id, { version, part, plan });
    if ("outdated" in reply) {
      await this.reload();
      return this.store.getState().problem ? "unreadable" : "outdated";
    }
    await this.editor.commitTyping();
    await mergeFileReading(live, reply.saved, { plan, renamed: reply.renamed });
    this.updateReport(reply.saved);
    return "saved";
  }

  private async reload(): Promise<void> {
    const { editor, store } = this;
    const file = editor.live.state.followed?.file;
    if (!file) return;
    const result = await readFollowed(file.id, file.part, file.version);
    const { problem, looksTruncated, parts }: FollowState = "problem" in result ? result : {};
    store.setState({ connectionError: undefined, problem, looksTruncated, parts });
    if (!("file" in result)) return;
    // Text that is still being typed is an edit too, and may conflict.
    await editor.commitTyping();
    await mergeFileReading(editor.live, result).then(
      () => this.updateReport(result),
      (error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        store.setState({ problem: messageOf(error) });
      },
    );
  }

  /** Refreshes a visible import report. A dismissed report reappears only for new repairs. */
  private updateReport(reading: ReadingWithReport): void {
    const { key } = this.editor;
    const repairs = reading.report.repairs.join();
    const shown = preferences.get(planPreferenceKey("import", key)) !== null;
    if (reading.file.format === "json" && !repairs) dismissImportReport(key);
    else if (shown || (repairs && repairs !== this.repairs)) saveFollowReport(key, reading);
    this.repairs = repairs;
  }

  /** Locks across tabs and browsers, so that none applies a stale read or mistakes another tab's Save for the agent's work. */
  private withFileLock<Result>(work: () => Promise<Result>): Promise<Result> {
    const { key, live } = this.editor;
    return withLibraryLock(`file-${key}`, () => live.refresh().then(work));
  }
}

export const followerOf = memo((editor: Editor) => new Follower(editor));
