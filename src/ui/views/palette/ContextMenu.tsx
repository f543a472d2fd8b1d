import { useReactFlow } from "@xyflow/react";
import { DropdownMenu } from "radix-ui";
import { Fragment } from "react";
import { createPortal } from "react-dom";
import { t } from "../../../base/i18n";
import { CARD } from "../../../layout/card-box";
import { isAvailable } from "../../editor/command";
import { describeSubtasks } from "../../editor/edit-commands";
import { useEditor } from "../../editor/editor";
import { shortcutText } from "../../kit/keys";
import { MenuContent } from "../../kit/Menu";
import { bySection, type ListedCommand, useListedCommands } from "./listed-commands";
import { closeOverlay, type MenuRequest } from "./overlay";

export function ContextMenu({ of, point, atCanvasPointer }: MenuRequest) {
  const editor = useEditor();
  const { screenToFlowPosition } = useReactFlow();
  const sections = bySection(
    useListedCommands().filter((command) => command.menu === of && isAvailable(editor, command)),
  );

  const choose = ({ run, runAt }: ListedCommand) => {
    const { x, y } = screenToFlowPosition(point);
    const position = { x: x - CARD.width / 2, y: y - CARD.height / 2 };
    closeOverlay(editor);
    editor.perform(atCanvasPointer && runAt ? () => runAt(editor, position) : run);
  };
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={() => closeOverlay(editor)}>
      {createPortal(
        <DropdownMenu.Trigger asChild>
          <span aria-hidden className="fixed" style={{ left: point.x, top: point.y }} />
        </DropdownMenu.Trigger>,
        document.body,
      )}
      <DropdownMenu.Portal container={document.querySelector("main")}>
        <MenuContent
          aria-labelledby={undefined}
          aria-label={of === "plan" ? t("Plan") : describeSubtasks(editor.selected)}
          // On a phone there is room on neither side.
          side={matchMedia("(width < 40rem)").matches ? "bottom" : "right"}
          align="start"
          sideOffset={4}
          loop
          onCloseAutoFocus={(event) => event.preventDefault()}
          // Windows fires this event when the menu key is released.
          onContextMenu={(event) => event.preventDefault()}
          className="max-h-(--radix-dropdown-menu-content-available-height) max-w-80 min-w-56"
        >
          {sections.map(({ title, commands }, index) => (
            <Fragment key={title}>
              {index > 0 && <DropdownMenu.Separator className="-mx-1 my-1 border-t" />}
              {commands.map((command) => (
                <DropdownMenu.Item
                  key={command.id}
                  onSelect={() => choose(command)}
                  className="flex h-7 cursor-pointer items-center gap-2 rounded-lg px-2 -outline-offset-1 focus-visible:outline-1 data-highlighted:bg-wash pointer-coarse:h-9"
                >
                  <command.icon className="text-muted" />
                  <span className="min-w-0 flex-1 truncate">{command.label}</span>
                  {command.keys && (
                    <span className="ml-4 text-xs text-muted pointer-coarse:hidden">
                      {shortcutText(command.keys[0])}
                    </span>
                  )}
                </DropdownMenu.Item>
              ))}
            </Fragment>
          ))}
        </MenuContent>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
