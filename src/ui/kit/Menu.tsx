import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ComponentProps, Fragment, type ReactElement, type RefObject, useRef, useState } from "react";

interface MenuItem {
  /** Needed only where labels may repeat. */
  key?: string;
  label: string;
  icon?: LucideIcon;
  /** Starts a new section of the menu, under this heading. */
  heading?: string;
  /** Makes this a radio item. Only the checked item shows its icon. */
  checked?: boolean;
  /** Starts a new section of the menu, under a line. */
  divided?: boolean;
  /** Makes this a switch, with a tick while it is on. */
  on?: boolean;
  shortcut?: string;
  disabled?: boolean;
  /** For an item that is often chosen several times in a row. */
  staysOpen?: boolean;
  onSelect(): void;
}

/** A function is called only while the menu is open. */
type MenuItems = MenuItem[] | (() => MenuItem[]);

/** `children` is the button that opens it. */
export function Menu({ items, children }: { items: MenuItems; children: ReactElement }) {
  const trigger = useRef<HTMLButtonElement>(null);
  // A screen reader finds content by its landmark. A dialog is in none, so a menu in one goes to the body.
  const [landmark, setLandmark] = useState<Element | null>();
  return (
    <DropdownMenu.Root modal={false} onOpenChange={() => setLandmark(trigger.current?.closest("header, main"))}>
      <DropdownMenu.Trigger ref={trigger} asChild>
        {children}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal container={landmark}>
        <MenuContent
          align="end"
          sideOffset={6}
          // An item may have put the focus somewhere on purpose, as Rename does.
          onCloseAutoFocus={(event) => document.activeElement !== document.body && event.preventDefault()}
          className="max-h-[min(30rem,var(--radix-dropdown-menu-content-available-height))] max-w-[min(22rem,100vw-1rem)] min-w-44"
        >
          <Items items={items} trigger={trigger} />
        </MenuContent>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function Items({ items, trigger }: { items: MenuItems; trigger: RefObject<HTMLElement | null> }) {
  return (typeof items === "function" ? items() : items).map(
    ({ key, label, icon: Icon, heading, divided, checked, on, shortcut, disabled, staysOpen, onSelect }) => (
      <Fragment key={key ?? label}>
        {divided && <DropdownMenu.Separator className="-mx-1 my-1 border-t" />}
        {heading && (
          <DropdownMenu.Label className="caption -mx-1 mt-1 border-t px-3 pt-2 pb-1">{heading}</DropdownMenu.Label>
        )}
        <DropdownMenu.Item
          {...(checked !== undefined && { role: "menuitemradio", "aria-checked": checked })}
          {...(on !== undefined && { role: "menuitemcheckbox", "aria-checked": on })}
          disabled={disabled}
          onSelect={(event) => {
            if (staysOpen) event.preventDefault();
            // A dialog that the item opens gives the focus back to what had it, and the item will be gone.
            else trigger.current?.focus();
            onSelect();
          }}
          className="flex h-8 cursor-pointer items-center gap-2 rounded-lg px-2 outline-none data-disabled:cursor-default data-disabled:opacity-40 data-highlighted:bg-wash pointer-coarse:h-9"
        >
          {Icon && <Icon className={checked === false ? "invisible" : "text-muted"} />}
          <span className="min-w-0 flex-1 truncate">{label}</span>
          {on && <Check className="text-accent-ink" />}
          {shortcut && (
            <span aria-hidden className="ml-4 text-xs text-muted pointer-coarse:hidden">
              {shortcut}
            </span>
          )}
        </DropdownMenu.Item>
      </Fragment>
    ),
  );
}

/** The floating box of any menu. */
export function MenuContent({ className, ...props }: ComponentProps<typeof DropdownMenu.Content>) {
  return (
    <DropdownMenu.Content
      collisionPadding={8}
      // A long menu scrolls, and a scrollable region must be reachable by keyboard.
      tabIndex={0}
      className={`floating z-40 animate-fade overflow-y-auto p-1 outline-none ${className}`}
      {...props}
    />
  );
}
