import { Tooltip } from "radix-ui";
import { type ComponentProps, useState } from "react";
import { translate } from "../../../base/i18n";
import { excerpt } from "../../../base/text";

interface Props extends ComponentProps<"button"> {
  title: string;
  when: string;
  reason?: string;
}

/** A span or mark on the timeline, with a tooltip that opens on hover, focus or tap. */
export function TimelineButton({ title, when, reason, onClick, ...button }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <Tooltip.Root open={open} onOpenChange={setOpen} delayDuration={0}>
      <Tooltip.Trigger
        type="button"
        aria-label={title}
        tabIndex={-1}
        {...button}
        onClick={(event) => {
          // By default a click closes the tooltip, which would make it unreachable on a touch screen.
          event.preventDefault();
          setOpen(true);
          onClick?.(event);
        }}
      />
      <Tooltip.Portal>
        <Tooltip.Content
          sideOffset={4}
          collisionPadding={8}
          className="floating pointer-events-none z-50 max-w-[min(24rem,calc(100vw-1rem))] rounded-lg px-2.5 py-1.5 text-xs wrap-anywhere"
        >
          <p>
            <span className="font-semibold">{title}</span> <span className="ml-1 text-muted">{when}</span>
          </p>
          {reason && (
            <p dir="auto" className="mt-0.5">
              {excerpt(translate(reason), 700)}
            </p>
          )}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
