import { DropdownMenu } from "radix-ui";
import { useRef } from "react";
import { t } from "../../../base/i18n";
import { type Command, isAvailable } from "../../editor/command";
import { useCommands } from "../../editor/command-table";
import { useEditor } from "../../editor/editor";
import { shortcutText } from "../../kit/keys";
import { MenuContent } from "../../kit/Menu";
import { OUTLINE_COMMANDS } from "./outline-commands";
import { setRowControl } from "./row-control";

/** A subtask's menu, for touch screens, which have no right click. Mounted only while open, as there are many rows. */
export function RowMenu({ id }: { id: string }) {
  const editor = useEditor();
  const table = useCommands();
  const chosen = useRef<Command>(undefined);
  const { renameSubtask, addAfter, delete: remove } = table;
  const { inspectRows, chooseDependencies } = OUTLINE_COMMANDS;
  const others = Object.values(table).filter((command) => command.menu === "subtask" && command !== remove);
  const commands = [...new Set<Command>([inspectRows, renameSubtask, chooseDependencies, addAfter, ...others, remove])];

  return (
    <DropdownMenu.Root open onOpenChange={() => setRowControl(editor, undefined)} modal={false}>
      <DropdownMenu.Trigger asChild>
        <span aria-hidden className="pointer-events-none absolute inset-x-1 top-1 h-8" />
      </DropdownMenu.Trigger>
      {/* Render inside the main landmark but outside the rows, which clip their contents. */}
      <DropdownMenu.Portal container={document.querySelector("main")}>
        <MenuContent
          aria-label={t("Actions")}
          aria-labelledby={undefined}
          align="end"
          sideOffset={4}
          // Leave closing to the menu button's click handler, which would otherwise reopen the menu.
          onInteractOutside={(event) => {
            const opener = event.target instanceof Element && event.target.closest("[data-opens-menu]");
            if (opener && opener.ariaExpanded === "true") event.preventDefault();
          }}
          // Run the command after the menu closes, so that closing cannot undo a focus change that it makes.
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (document.activeElement === document.body) editor.camera?.focus(id);
            if (chosen.current) editor.perform(chosen.current.run);
          }}
          className="max-h-(--radix-dropdown-menu-content-available-height) min-w-56"
        >
          {commands
            .filter((command) => isAvailable(editor, command))
            .map((command) => (
              <DropdownMenu.Item
                key={command.label}
                onSelect={() => (chosen.current = command)}
                className="flex h-8 cursor-pointer items-center gap-2 rounded-lg px-2 outline-none data-highlighted:bg-wash pointer-coarse:h-10"
              >
                <command.icon className="text-muted" />
                <span className="flex-1 truncate">{command.label}</span>
                {command.keys && (
                  <span aria-hidden className="pl-4 text-xs text-muted pointer-coarse:hidden">
                    {shortcutText(command.keys[0])}
                  </span>
                )}
              </DropdownMenu.Item>
            ))}
        </MenuContent>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
