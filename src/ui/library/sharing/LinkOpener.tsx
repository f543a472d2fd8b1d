import { useEffect, useState } from "react";
import { t } from "../../../base/i18n";
import { describeError } from "../../../base/text";
import { navigate, START_LINK } from "../../editor/route";
import { Button } from "../../kit/Button";
import { ErrorScreen } from "../../kit/ErrorScreen";

/** The screen for a share link. Redirects to the user's copy of the plan, or shows the error. */
export function LinkOpener({ packed }: { packed: string }) {
  const [error, setError] = useState<string>();
  useEffect(() => {
    const unmounted = new AbortController();
    import("./open-link")
      .then(({ openLink }) => openLink(packed, unmounted.signal))
      .catch((cause: unknown) => setError(describeError(cause)));
    return () => unmounted.abort();
  }, [packed]);

  if (error === undefined) return <ErrorScreen title={t("Opening the shared plan…")}>{null}</ErrorScreen>;
  return (
    <ErrorScreen title={t("This link cannot be opened")}>
      <title>{`${t("This link cannot be opened")} · Planvas`}</title>
      <p role="alert" className="wrap-anywhere">
        {error}
      </p>
      <p>{t("Your plans are as they were.")}</p>
      <Button onClick={() => navigate(START_LINK)}>{t("See your plans")}</Button>
    </ErrorScreen>
  );
}
