import type { LucideIcon } from "lucide-react";
import { Tooltip } from "radix-ui";
import type { ComponentProps } from "react";
import { oncePerDoubleClick } from "./double-click";

const BASE =
  "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-lg font-medium whitespace-nowrap transition-colors disabled:opacity-40";
const TONES = {
  primary: "bg-accent text-white shadow-card enabled:hover:brightness-110",
  plain: "border border-line-strong bg-raised shadow-card enabled:hover:bg-canvas",
  quiet: "text-muted enabled:hover:bg-wash enabled:hover:text-ink",
};

interface BaseProps extends ComponentProps<"button"> {
  /** Every click counts, as for Undo or Next. Otherwise a double click is one click. */
  repeatable?: boolean;
}

interface ButtonProps extends BaseProps {
  tone?: keyof typeof TONES;
  icon?: LucideIcon;
  small?: boolean;
  iconOnlyWhenNarrow?: boolean;
}

export function Button({
  tone = "plain",
  icon: Icon,
  small,
  iconOnlyWhenNarrow,
  repeatable,
  onClick,
  className = "",
  children,
  ...props
}: ButtonProps) {
  const size = small
    ? "h-7 px-2 text-xs [&>svg]:size-3.5"
    : `h-8 px-3 ${iconOnlyWhenNarrow ? "max-sm:w-8 max-sm:px-0" : ""}`;
  return (
    <button
      type="button"
      className={`${BASE} ${TONES[tone]} ${size} ${className}`}
      onClick={repeatable ? onClick : oncePerDoubleClick(onClick)}
      {...props}
    >
      {Icon && <Icon />}
      <span className={iconOnlyWhenNarrow ? "max-sm:sr-only" : undefined}>{children}</span>
    </button>
  );
}

interface IconButtonProps extends BaseProps {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
}

export function IconButton({
  icon: Icon,
  label,
  shortcut,
  repeatable,
  onClick,
  className = "",
  ...props
}: IconButtonProps) {
  return (
    <Tooltip.Root>
      <Tooltip.Trigger
        type="button"
        aria-label={label}
        className={`${BASE} ${TONES.quiet} size-8 ${className}`}
        onClick={repeatable ? onClick : oncePerDoubleClick(onClick)}
        {...props}
      >
        <Icon />
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content
          // It only repeats the button's name, and would be text outside every landmark.
          aria-hidden
          sideOffset={6}
          collisionPadding={8}
          className="pointer-events-none z-50 animate-fade rounded-md bg-ink px-2 py-1 text-xs text-surface"
        >
          {label}
          {shortcut && <span className="ml-2 opacity-70">{shortcut}</span>}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
