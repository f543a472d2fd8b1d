import { CircleAlert, Download, RotateCw } from "lucide-react";
import { useStore } from "zustand";
import { joinTranslated, t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { quote } from "../../../base/text";
import { unsavedWork } from "../../../browser/library";
import { libraryConnection, NotConnected } from "../../../browser/library-connection";
import { isServedLocally } from "../../../browser/local-server";
import { preferences } from "../../../browser/preferences";
import {
  describeStorageError,
  isStorageDenied,
  isStorageFull,
  ServerFailure,
  storageErrors,
} from "../../../browser/storage-errors";
import { mirrorState } from "../../../browser/unsaved-mirror";
import type { UnsavedEntries } from "../../../library/unsaved-work";
import { shownTitleOf } from "../../../plan/schema";
import { Button } from "../../kit/Button";
import { queryClient } from "../../kit/query-client";
import { showError, showToast } from "../../kit/toast";
import { ConnectionNotice } from "./ConnectionNotice";
import { downloadBackup, downloadUnsavedWork } from "./downloads";
import { MergeNotices } from "./MergeNotices";
import { libraryQuery, useStorageErrors, useUnsavedWork } from "./queries";

type StorageErrors = ReturnType<typeof storageErrors.current>;

function warningOf(
  unsaved: readonly UnsavedEntries[],
  errors: StorageErrors,
): [lead: string, advice: string] | undefined {
  const [first] = unsaved;
  if (first) {
    const titles = unsaved.map(({ state }) => quote(shownTitleOf(state.plan))).sort();
    const lead = t("Your latest work on {names} is not saved: {cause}.", {
      names: atMost(titles, 3),
      cause: describeStorageError(first.cause),
    });
    const isMirrored = isServedLocally() && !mirrorState.getState().failing;
    const fate = isMirrored ? t("It is kept in this browser meanwhile.") : t("It lasts until this tab closes.");
    return [lead, joinTranslated([fate, remedy(first.cause)])];
  }
  if (errors.plans && !(errors.plans instanceof NotConnected)) {
    return [
      t("Plans cannot be saved: {cause}.", { cause: describeStorageError(errors.plans) }),
      joinTranslated([t("You can work until this tab closes, and download what you make."), remedy(errors.plans)]),
    ];
  }
  if (!errors.preferences) return undefined;
  return [
    t("The goal box and your settings are not saved: {cause}.", { cause: describeStorageError(errors.preferences) }),
    t("They last until this tab closes."),
  ];
}

function remedy(cause: unknown): string {
  if (cause instanceof ServerFailure) return t("Put that right, and try again.");
  if (isStorageFull(cause)) return t("Delete plans for good to make room.");
  return isStorageDenied(cause) ? t("To save here, let this site store data.") : "";
}

async function tryAgain(): Promise<void> {
  preferences.retry();
  await unsavedWork.retry();
  await queryClient.fetchQuery(libraryQuery);
  const failing = warningOf(unsavedWork.all(), storageErrors.current());
  showToast({ text: failing ? t("It still cannot be saved.") : t("Everything is saved.") });
}

/** Says why work is not being saved, for as long as that lasts, and what became of it. */
export function StorageWarning({ stoppedRun }: { stoppedRun?: boolean }) {
  const lost = useStore(libraryConnection.state, ({ status }) => status === "lost");
  return (
    <>
      {lost ? <ConnectionNotice stoppedRun={stoppedRun} /> : <WriteFailure />}
      <MergeNotices />
    </>
  );
}

function WriteFailure() {
  useStore(mirrorState);
  // What only waited for the server is being saved now.
  const unsaved = useUnsavedWork().filter(({ cause }) => !(cause instanceof NotConnected));
  const errors = useStorageErrors();
  const warning = warningOf(unsaved, errors);
  if (!warning) return null;
  const [lead, advice] = warning;
  const downloadWork = unsaved.length > 0 ? downloadUnsavedWork : errors.plans ? undefined : downloadBackup;
  return (
    <div
      data-urgency="failure"
      className="flex animate-fade flex-wrap items-center gap-x-4 gap-y-2 border-b bg-failed/8 px-4 py-2 print:hidden"
    >
      <div role="alert" className="flex min-w-0 flex-1 basis-80 items-start gap-2">
        <CircleAlert className="mt-0.5 text-failed" />
        <p className="min-w-0 wrap-anywhere">
          <strong className="font-medium">{lead}</strong> {advice}
        </p>
      </div>
      <div className="flex gap-1.5 pl-6">
        {downloadWork && (
          <Button small icon={Download} onClick={() => downloadWork().catch(showError)}>
            {t("Download my work")}
          </Button>
        )}
        <Button small icon={RotateCw} onClick={() => tryAgain().catch(showError)}>
          {t("Try saving again")}
        </Button>
      </div>
    </div>
  );
}
