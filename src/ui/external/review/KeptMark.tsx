import { t } from "../../../base/i18n";
export function KeptMark() {
  return <p className="text-xs font-semibold text-notice">{t("You deleted this subtask, but the agent kept it")}</p>;
}
