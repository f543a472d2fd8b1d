import { currentLanguage } from "../../../base/i18n";

export function formatShortTime(time: Date): string {
  const today = time.toDateString() === new Date().toDateString();
  return time.toLocaleString(
    currentLanguage().locale,
    today ? { timeStyle: "short" } : { month: "short", day: "numeric" },
  );
}
