import { cachedNumberFormat } from "./format-message";
import { currentLanguage, t } from "./i18n";

// Figures in the reader's language.

/** Formats an estimated duration in its two largest units. */
export function formatEstimate(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return t("{seconds} s", { seconds });
  const minutes = seconds < 3600 ? Math.floor(seconds / 60) : Math.round(seconds / 60);
  if (seconds < 3600) return seconds % 60 === 0 ? t("{minutes} min", { minutes }) : formatDuration(ms);
  const hours = Math.floor(minutes / 60);
  return minutes % 60 === 0
    ? t("{hours, number} h", { hours })
    : t("{hours, number} h {minutes} min", { hours, minutes: minutes % 60 });
}

export function formatDuration(ms: number): string {
  if (ms < 9950) return t("{seconds} s", { seconds: formatNumber(ms / 1000, 1) });
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return t("{seconds} s", { seconds });
  return t("{minutes} min {seconds} s", { minutes: Math.floor(seconds / 60), seconds: seconds % 60 });
}

/** An ISO 8601 time in the reader's own time zone, or undefined if a file had something else in its place. */
export function formatTime(time = "", locale = currentLanguage().locale): string | undefined {
  const date = new Date(time);
  return Number.isNaN(date.getTime())
    ? undefined
    : date.toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}

/** With exactly `digits` decimals, if that is given. */
export function formatNumber(amount: number, digits?: number): string {
  return numberFormat({ minimumFractionDigits: digits, maximumFractionDigits: digits }).format(amount);
}

/** A call can cost a fraction of a cent, which must not be shown as $0.00. */
export function formatDollars(amount: number): string {
  const digits = amount > 0 && amount < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return numberFormat({ style: "currency", currency: "USD", currencyDisplay: "narrowSymbol", ...digits }).format(
    amount,
  );
}

export function formatPercent(fraction: number): string {
  return numberFormat({ style: "percent" }).format(fraction);
}

/** Uses decimal units, as download pages and disks do. */
export function formatBytes(bytes: number): string {
  return bytes < 999.5e6 ? `${Math.ceil(bytes / 1e6)} MB` : `${formatNumber(bytes / 1e9, bytes < 1e10 ? 2 : 0)} GB`;
}

function numberFormat(options: Intl.NumberFormatOptions): Intl.NumberFormat {
  return cachedNumberFormat(currentLanguage().tag, options);
}
