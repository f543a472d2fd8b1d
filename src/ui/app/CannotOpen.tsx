import { t, translate } from "../../base/i18n";
import { navigate, START_LINK } from "../editor/route";
import { Button } from "../kit/Button";
import { ErrorScreen } from "../kit/ErrorScreen";

export function CannotOpen({ reason }: { reason: string }) {
  return (
    <ErrorScreen title={t("This plan cannot be opened")}>
      {translate(reason)}
      <Button onClick={() => navigate(START_LINK)}>{t("See your plans")}</Button>
    </ErrorScreen>
  );
}
