import { useDeferredValue, useEffect } from "react";
import { t } from "../../../base/i18n";
import { unsavedWork } from "../../../browser/library";
import { isServedLocally } from "../../../browser/local-server";
import { mirrorState } from "../../../browser/unsaved-mirror";
import { useRoute } from "../../editor/route";
import { useUnsavedWork } from "../../library/list/queries";
import { StorageWarning } from "../../library/list/StorageWarning";

/** Confirms leaving any screen with work that is only in memory, and shows the warning on the start page. The editor has its own. */
export function StorageNotice() {
  const hasUnsaved = useUnsavedWork().length > 0;
  // Deferred like the screens, or this warning would briefly show beside the editor's.
  const onStartPage = useDeferredValue(useRoute(({ screen }) => screen === "start"));
  useEffect(() => {
    if (!hasUnsaved) return;
    const listeners = new AbortController();
    const isAtRisk = () => !isServedLocally() || mirrorState.getState().failing;
    addEventListener("beforeunload", (event) => isAtRisk() && event.preventDefault(), listeners);
    // The user may have switched away to free disk space.
    addEventListener("focus", () => void unsavedWork.retry(), listeners);
    return () => listeners.abort();
  }, [hasUnsaved]);

  if (!onStartPage) return null;
  return (
    <section
      aria-label={t("Storage")}
      className="sticky bottom-0 z-30 border-t bg-surface shadow-float empty:hidden [html:has(&>*)]:scroll-pb-40"
    >
      <StorageWarning />
    </section>
  );
}
