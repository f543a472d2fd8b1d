import { create } from "zustand";
import { t, translate } from "../../../base/i18n";
import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { describeError, excerpt, quote } from "../../../base/text";
import { storePlan } from "../../../browser/library";
import { fetchFromServer } from "../../../browser/local-server";
import { newId } from "../../../browser/new-id";
import { ROUTES } from "../../../protocol/api";
import { navigate, planLink, START_LINK, useRoute } from "../../editor/route";
import { showError, showToast } from "../../kit/toast";
import { clearAttachments, goalDocumentQueue, waitForAttachments } from "../../planning/background/goal-attachments";
import { setGoal, usePlanning } from "./planning";

/** Why the last import failed. */
export const useImport = create<{ error?: string }>(() => ({}));

/** A toast is shown if reading takes longer than this. */
const TOAST_DELAY_MS = 600;

/** Files that can only be documents. Text, Markdown and CSV may be plans. */
const DOCUMENT = /\.(?:pdf|docx?|docm|rtf|odt|xlsx?|xls[bm]|ods|pptx?)$/i;

/** For files that were given with no word on what they are. On the start page, documents are attached to the goal. */
export async function openFiles(files: readonly File[]): Promise<void> {
  const [first] = files;
  if (useRoute.getState().screen === "start" && files.some(({ name }) => DOCUMENT.test(name))) {
    useImport.setState({}, true);
    goalDocumentQueue.add(files);
    if (await goalDocumentQueue.settled())
      showToast({ text: t("Attached to the goal. Say what you want done with it.") });
  } else if (first) await importFile(first);
}

/** Opens a plan in any format, or restores a backup. */
export async function importFile(file: File): Promise<void> {
  const load = async () => {
    if (DOCUMENT.test(file.name)) throw new Refusal(msg("It is a document, not a plan. Use Attach to work from it."));
    return file;
  };
  const name = quote(file.name);
  await importPlan(load, (cause) => t("{name} could not be opened. {cause}", { name, cause }), file.name);
}

const fileFailure = (cause: string) => t("The file could not be opened. {cause}", { cause });

export async function importServedFile(): Promise<void> {
  await importPlan(async () => (await fetchFromServer(ROUTES.file)).blob(), fileFailure);
}

export async function followServedFile(id: string): Promise<void> {
  try {
    await (await import("../../external/follow/open-followed")).openFollowed(id);
    useImport.setState({}, true);
  } catch (error) {
    useImport.setState({ error: fileFailure(describeError(error)) }, true);
  }
}

/** Resolves to whether the text could be opened. */
export function importText(text: string): Promise<boolean> {
  return importPlan(
    async () => new Blob([text]),
    (cause) => t("What you pasted could not be opened. {cause}", { cause }),
  );
}

async function importPlan(
  load: () => Promise<Blob>,
  describeFailure: (cause: string) => string,
  fileName?: string,
): Promise<boolean> {
  let toastShown = false;
  const toastTimer = setTimeout(() => {
    toastShown = true;
    showToast({ text: t("Reading…") });
  }, TOAST_DELAY_MS);
  const clearToast = () => {
    clearTimeout(toastTimer);
    if (toastShown) showToast(undefined);
  };
  try {
    const [file, { readInWorker }, { openImportedPlan }] = await Promise.all([
      load(),
      import("../../../browser/read-in-worker"),
      import("../../library/import/open-file"),
    ]);
    const read = await readInWorker(file, { fileName });
    useImport.setState({}, true);
    if (read !== "backup") await openImportedPlan(read, { file, fileName });
    clearToast();
    if (read === "backup") await importBackup(file);
    return true;
  } catch (error) {
    clearToast();
    const message = describeFailure(describeError(error));
    if (useRoute.getState().screen === "plan") showError(message);
    else useImport.setState({ error: message }, true);
    return false;
  }
}

async function importBackup(file: Blob): Promise<void> {
  try {
    showToast({ text: t("Restoring the backup…") });
    const { restoreBackup } = await import("../../../browser/library-backup");
    const { text, partial } = await restoreBackup(file);
    // The plan that is open stays open.
    const elsewhere = useRoute.getState().screen !== "start";
    showToast({
      text: translate(text),
      error: partial,
      actions: elsewhere ? [{ label: t("See your plans"), run: () => navigate(START_LINK) }] : [],
    });
  } catch (error) {
    showError(t("The backup could not be restored, and nothing was changed. {cause}", { cause: describeError(error) }));
  }
}

let startingBlank: Promise<void> | undefined;

/** An empty plan, for whatever goal has been typed and whatever is attached to it. A click while it waits joins it. */
export function startBlank(): Promise<void> {
  startingBlank ??= storeBlank().finally(() => (startingBlank = undefined));
  return startingBlank;
}

async function storeBlank(): Promise<void> {
  const goal = usePlanning.getState().goal.trim();
  const documents = await waitForAttachments();
  const key = await storePlan({
    id: newId(),
    name: excerpt(goal, 60) || t("Untitled plan"),
    description: goal,
    state: "TODO",
    createdAt: new Date().toISOString(),
    ...(documents.length > 0 && { attachedDocuments: documents }),
    subtasks: [],
  });
  navigate(planLink(key));
  setGoal("");
  clearAttachments();
}
