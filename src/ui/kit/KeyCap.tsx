import { t } from "../../base/i18n";
import { shortcutText } from "./keys";

const SHORT: Record<string, string> = { Escape: "Esc", ContextMenu: "Menu" };

export function KeyCap({ keys }: { keys: string }) {
  return (
    <kbd className="inline-block h-5 min-w-5 shrink-0 rounded border border-line-strong px-1 text-center font-sans text-xs leading-[18px] whitespace-nowrap text-muted">
      {SHORT[keys] ?? shortcutText(keys).replace("Arrows", t("Arrows"))}
    </kbd>
  );
}
