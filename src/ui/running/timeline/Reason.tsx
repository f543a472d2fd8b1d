import type { ReactNode } from "react";
import { translate } from "../../../base/i18n";
import type { Mark } from "../../../insights/timeline/lane";
import { MARK_LOOKS } from "./looks";

/** A list item for a decision or a warning, with the same icon as its mark on the timeline. */
export function Reason({ kind, title, children }: Pick<Mark, "kind" | "title"> & { children?: ReactNode }) {
  const { icon: Icon, ink } = MARK_LOOKS[kind];
  return (
    <li className="flex gap-2">
      <Icon className={`mt-[3px] size-3.5 ${ink}`} />
      <div className="flex min-w-0 flex-1 flex-col gap-0.5 wrap-anywhere">
        <p className="font-medium">{title}</p>
        {children}
      </div>
    </li>
  );
}

export function ReasonText({ children, aside }: { children?: string; aside?: boolean }) {
  return children ? (
    <p dir="auto" className={`whitespace-pre-line ${aside ? "text-xs text-muted" : ""}`}>
      {translate(children)}
    </p>
  ) : null;
}
