import { type ComponentProps, useState } from "react";

interface ScrollsProps extends ComponentProps<"div"> {
  label: string;
  /** Shown above the content while it is too wide. */
  hint?: string;
  /** A formula may be inside a paragraph, which cannot hold a `div`. */
  as?: "div" | "span";
}

/** Scrolls sideways when its content is too wide. Only then is it a tab stop, for the arrow keys. */
export function Scrolls({ label, hint, as: Tag = "div", ...props }: ScrollsProps) {
  const [overflows, setOverflows] = useState(false);
  const [watch] = useState(() => (element: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setOverflows(element.scrollWidth > element.clientWidth));
    for (const each of [element, ...element.children]) observer.observe(each);
    return () => observer.disconnect();
  });
  const asTabStop = overflows && { role: "group", "aria-label": label, tabIndex: 0, "data-hint": hint };
  return <Tag ref={watch} className="scrolls" {...asTabStop} {...props} />;
}
