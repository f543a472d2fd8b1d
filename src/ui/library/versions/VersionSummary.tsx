import { currentLanguage, t } from "../../../base/i18n";
import { excerpt } from "../../../base/text";
import type { Version } from "../../../insights/versions/version-log";

const TIME = new Intl.DateTimeFormat(currentLanguage().locale, { timeStyle: "short" });
const DATE_AND_TIME = new Intl.DateTimeFormat(currentLanguage().locale, { dateStyle: "medium", timeStyle: "short" });

/** Who changed what, when and why. Long reasons are truncated unless `full` is set. */
export function VersionSummary({ version, latest, full }: { version: Version; latest: boolean; full?: boolean }) {
  const { number, at, who, what, why } = version;
  const time = new Date(at);
  const today = time.toDateString() === new Date().toDateString();
  return (
    <span className="flex min-w-0 flex-col gap-0.5 wrap-anywhere">
      <span className="flex items-baseline gap-1.5 text-xs">
        <span className="font-semibold whitespace-nowrap tabular-nums">{t("Version {number}", { number })}</span>
        {latest && <span className="rounded bg-accent/12 px-1.5 font-medium text-accent-ink">{t("Now")}</span>}
        <time dateTime={at} className="ml-auto text-muted tabular-nums">
          {(today ? TIME : DATE_AND_TIME).format(time)}
        </time>
      </span>
      <span dir="auto">{what}</span>
      <span className="text-xs text-muted">{who}</span>
      {why && (
        <span dir="auto" className="mt-1 border-l-2 border-line-strong pl-2 text-xs whitespace-pre-wrap">
          {full ? why : truncateReason(why)}
        </span>
      )}
    </span>
  );
}

/** A revision's reason has the user's words on one line and the model's on the next. */
function truncateReason(why: string): string {
  const [first = "", ...rest] = why.trim().split("\n");
  return [first, rest.join(" ")].flatMap((line) => excerpt(line, 120) || []).join("\n");
}
