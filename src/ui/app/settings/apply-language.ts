import { currentLanguage, t } from "../../../base/i18n";
import { browserLanguage, chosenLanguage } from "../../../browser/language";
import { readablePlans, unsavedWork } from "../../../browser/library";
import { storageErrors } from "../../../browser/storage-errors";
import { showToast } from "../../kit/toast";
import { goalDocumentQueue, useAttachments } from "../../planning/background/goal-attachments";

/** Reloads the page in the chosen language. If that would lose anything, it says so and leaves it to the user. */
export async function applyLanguage(): Promise<void> {
  if ((chosenLanguage() ?? browserLanguage()) === currentLanguage().tag) return;
  await goalDocumentQueue.settled();
  const reason = await reasonToWait();
  if (!reason) return location.reload();
  showToast({ text: reason, persistent: true, actions: [{ label: t("Reload anyway"), run: () => location.reload() }] });
}

async function reasonToWait(): Promise<string | undefined> {
  const isRunning = (await readablePlans()).some(({ running }) => running);
  const errors = storageErrors.current();
  if (
    errors.preferences ||
    unsavedWork.all().length > 0 ||
    (errors.plans && useAttachments.getState().documents.length > 0)
  )
    return t("The language changes when you reload the page. That would lose work or settings that are not saved.");
  // Whatever must not be interrupted already objects to the page being left.
  if (isRunning || !dispatchEvent(new Event("beforeunload", { cancelable: true })))
    return t("The language changes when you reload the page. Let the work that is running finish first.");
  return undefined;
}
