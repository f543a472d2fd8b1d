import { X } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useRef } from "react";
import { t } from "../../../base/i18n";
import { IconButton } from "../../kit/Button";
import { PanelHeader } from "../../kit/Workspace";
import { useSettingsDialog } from "../../settings/models/model-settings";

const MARGIN = 8;

/** Under the top bar and over the side panel, where it hides no card. */
const CORNER = {
  current: {
    getBoundingClientRect: () =>
      new DOMRect(innerWidth - MARGIN, document.querySelector("header")?.getBoundingClientRect().bottom),
  },
};

interface CornerPopoverProps {
  title: string;
  open: boolean;
  onOpenChange(open: boolean): void;
  /** A button that opens it. It needs none, since a command can open it. */
  trigger?: ReactNode;
  children: ReactNode;
}

export function CornerPopover({ title, open, onOpenChange, trigger, children }: CornerPopoverProps) {
  const opener = useRef<Element>(null);
  return (
    // Stay open while the user enters prices in Settings.
    <Popover.Root open={open} onOpenChange={(next) => useSettingsDialog.getState().open || onOpenChange(next)}>
      {trigger && <Popover.Trigger asChild>{trigger}</Popover.Trigger>}
      {open && <Popover.Anchor virtualRef={CORNER} />}
      <Popover.Portal>
        <Popover.Content
          aria-label={title}
          align="end"
          sideOffset={MARGIN}
          collisionPadding={MARGIN}
          // Don't focus a field: most users only read this, and a phone would show its keyboard.
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            opener.current = document.activeElement;
            (event.target as HTMLElement).focus();
          }}
          // If a menu opened the popover, the menu may restore its focus a moment later. That must not close it.
          onFocusOutside={(event) => event.preventDefault()}
          // If a shortcut opened the popover, return the focus to the card that had it.
          onCloseAutoFocus={(event) => {
            const { current } = opener;
            if (document.activeElement !== document.body || !(current instanceof HTMLElement)) return;
            if (current === document.body || !current.isConnected) return;
            event.preventDefault();
            current.focus();
          }}
          className="floating z-30 max-h-(--radix-popover-content-available-height) w-[min(24rem,100vw-1rem)] animate-fade overflow-y-auto outline-none"
        >
          <PanelHeader title={title}>
            <IconButton icon={X} label={t("Close")} onClick={() => onOpenChange(false)} />
          </PanelHeader>
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
