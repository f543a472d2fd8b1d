import { createContext, type ReactNode, use, useLayoutEffect, useState } from "react";
import { NoticeStack } from "./NoticeStack";

/** Tells the workspace that a panel covers the canvas. */
const SetCovered = createContext<((covered: boolean) => void) | undefined>(undefined);

interface WorkspaceProps {
  title: string;
  bar: ReactNode;
  notices: ReactNode;
  panel: ReactNode;
  /** A bar below the canvas, of the same width. */
  below?: ReactNode;
  /** Spans the bottom of the screen. */
  footer?: ReactNode;
  children: ReactNode;
}

/** A top bar over the canvas, with a panel to its right, or under it on a narrow screen. */
export function Workspace({ title, bar, notices, panel, below, footer, children }: WorkspaceProps) {
  const [covered, setCovered] = useState(false);
  return (
    // Without the clip, screen-reader text at the bottom of a scrolled panel would make the whole page scroll.
    <div className="flex h-dvh flex-col overflow-clip max-sm:min-h-[30rem] print:block print:h-auto print:overflow-visible">
      <title>{`${title} · Planvas`}</title>
      <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-1 border-b bg-surface px-2 py-1 max-sm:gap-0.5 max-[22.5rem]:gap-x-0 print:hidden">
        {bar}
      </header>
      <main className="flex min-h-0 flex-1 flex-col print:block">
        <NoticeStack>{notices}</NoticeStack>
        {/* A panel that fills the page hides the canvas, and leaves the bar below it in reach. */}
        <div className="group/work relative flex min-h-0 flex-1 has-data-page:flex-col-reverse! max-md:flex-col print:static print:block!">
          <div className="flex min-h-0 min-w-0 flex-1 flex-col group-has-data-page/work:flex-none print:hidden">
            <div
              inert={covered}
              className="inset-0 flex min-h-0 flex-1 flex-col group-has-data-page/work:invisible group-has-data-page/work:absolute group-has-data-page/work:-z-10 group-has-data-page/work:opacity-0"
            >
              <div className="relative min-h-0 flex-1">{children}</div>
            </div>
            {below}
          </div>
          <SetCovered value={setCovered}>{panel}</SetCovered>
        </div>
        <div data-footer className="shrink-0">
          {footer}
        </div>
      </main>
    </div>
  );
}

const SIZES = {
  inspector: "max-md:h-[55%] max-md:group-has-data-thread/work:h-[42%] max-md:border-t md:w-[340px] md:border-l",
  answer: "max-md:h-[62%] max-md:group-has-data-thread/work:h-[42%] max-md:border-t md:w-[min(520px,42vw)] md:border-l",
  page: "min-h-0 flex-1",
};

interface SidePanelProps {
  label: string;
  size?: keyof typeof SIZES;
  hiddenWhenNarrow?: boolean;
  children: ReactNode;
}

export function SidePanel({ label, size = "inspector", hiddenWhenNarrow, children }: SidePanelProps) {
  const setCovered = use(SetCovered);
  useLayoutEffect(() => {
    if (size !== "page") return;
    setCovered?.(true);
    return () => setCovered?.(false);
  }, [size, setCovered]);
  return (
    <aside
      aria-label={label}
      data-page={size === "page" || undefined}
      className={`flex shrink-0 flex-col bg-surface print:static print:h-auto print:w-auto print:border-0 ${SIZES[size]} ${hiddenWhenNarrow ? "max-md:hidden" : ""}`}
    >
      {children}
    </aside>
  );
}

export function PanelHeader({ title, children }: { title: ReactNode; children: ReactNode }) {
  return (
    <div className="flex h-11 shrink-0 items-center gap-1 border-b pr-1.5 pl-4 print:hidden">
      <h2 className="min-w-0 flex-1 text-xs font-semibold">{title}</h2>
      {children}
    </div>
  );
}
