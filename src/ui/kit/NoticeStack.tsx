import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { t } from "../../base/i18n";
import { Button } from "./Button";

/** The most urgent first. A "mode" notice says that the screen shows a rehearsal or the past, and has the way back. */
const URGENCIES = ["mode", "question", "failure", "warning", "news"] as const;

export type Urgency = (typeof URGENCIES)[number];

const NOTICES = "[data-urgency], [data-least-urgency] > *";

function rankOf({ dataset, parentElement }: HTMLElement): number {
  return URGENCIES.findIndex((one) => one === dataset.urgency || one === parentElement?.dataset.leastUrgency);
}

/** Makes each element that its children render a notice of at least this urgency, whether or not it is a `Notice`. */
export function Notices({ urgency, children }: { urgency: Urgency; children: ReactNode }) {
  return (
    <div data-least-urgency={urgency} className="contents">
      {children}
    </div>
  );
}

/**
 * Shows the most urgent of the notices in it, the earliest among equals, and the others on request. It reads the DOM,
 * because each feature decides for itself whether it has a notice, and some render dialogs that have their own.
 */
export function NoticeStack({ children }: { children: ReactNode }) {
  const list = useRef<HTMLDivElement>(null);
  const [others, setOthers] = useState(0);
  const [expanded, setExpanded] = useState(false);
  useLayoutEffect(() => {
    const { current } = list;
    if (!current) return;
    const arrange = () => {
      const notices = [...current.querySelectorAll<HTMLElement>(NOTICES)].sort((a, b) => rankOf(a) - rankOf(b));
      for (const [index, notice] of notices.entries()) {
        notice.hidden = index > 0 && !expanded;
        notice.style.order = `${index}`;
      }
      setOthers(Math.max(0, notices.length - 1));
      if (notices.length < 2) setExpanded(false);
    };
    arrange();
    const changes = new MutationObserver(arrange);
    changes.observe(current, { childList: true, subtree: true, attributes: true, attributeFilter: ["data-urgency"] });
    return () => changes.disconnect();
  }, [expanded]);

  return (
    <div className="flex shrink-0 max-sm:flex-col print:hidden">
      <div ref={list} className="flex max-h-[60dvh] min-w-0 flex-auto flex-col overflow-y-auto sm:flex-1">
        {children}
      </div>
      {others > 0 && (
        <div className="flex justify-end border-b bg-surface px-1 sm:py-1">
          <Button small tone="quiet" aria-expanded={expanded} aria-live="polite" onClick={() => setExpanded(!expanded)}>
            {expanded ? t("Show fewer") : t("{count, number} more", { count: others })}
          </Button>
        </div>
      )}
    </div>
  );
}
