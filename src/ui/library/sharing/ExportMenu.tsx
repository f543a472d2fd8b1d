import { ChevronRight, Download, Shapes } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { Fragment, lazy, memo, Suspense, useRef } from "react";
import { flushSync } from "react-dom";
import { t } from "../../../base/i18n";
import type { Command } from "../../editor/command";
import { useCommands } from "../../editor/command-table";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { MenuContent } from "../../kit/Menu";
import { linkDialogOf, useLinkDialog } from "./export-commands";
import { exportEntries } from "./export-entries";

const LinkDialog = lazy(async () => ({ default: (await import("./LinkDialog")).LinkDialog }));

const ITEM =
  "flex h-8 cursor-pointer items-center gap-2 rounded-lg px-2 outline-none data-highlighted:bg-wash pointer-coarse:h-9";
const LINE = "-mx-1 my-1 border-t";
/** On a narrow screen the submenu has no room beside the menu, so it opens over it, by this many pixels. */
const OVERLAP = 216;

export const ExportMenu = memo(function ExportMenu() {
  const editor = useEditor();
  const button = useRef<HTMLButtonElement>(null);
  const linking = useLinkDialog(({ open }) => open);
  const choose = ({ run }: Command) => {
    // A dialog that the item opens gives the focus back to what had it, and the item will be gone.
    button.current?.focus();
    editor.perform(run);
  };
  const closeDialog = () => {
    flushSync(() => linkDialogOf(editor).setState({ open: false }));
    button.current?.focus();
  };
  return (
    <>
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger ref={button} asChild>
          <Button tone="quiet" icon={Download} iconOnlyWhenNarrow>
            {t("Export")}
          </Button>
        </DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <MenuContent
            align="end"
            sideOffset={6}
            onCloseAutoFocus={(event) => document.activeElement !== document.body && event.preventDefault()}
            className="max-h-(--radix-dropdown-menu-content-available-height) min-w-60"
          >
            <Entries onChoose={choose} />
          </MenuContent>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      <Suspense>{linking && <LinkDialog onClose={closeDialog} />}</Suspense>
    </>
  );
});

interface Choosing {
  onChoose(command: Command): void;
}

function Entries({ onChoose }: Choosing) {
  const { top, other } = exportEntries(useEditor(), Object.values(useCommands()));
  const isNarrow = matchMedia("(width < 40rem)").matches;
  return (
    <>
      <Groups groups={top} onChoose={onChoose} />
      {other.length > 0 && (
        <DropdownMenu.Sub>
          <DropdownMenu.Separator className={LINE} />
          <DropdownMenu.SubTrigger className={`${ITEM} data-[state=open]:bg-wash`}>
            <Shapes className="text-muted" />
            <span className="flex-1">{t("Other formats")}</span>
            <ChevronRight className="text-muted" />
          </DropdownMenu.SubTrigger>
          <DropdownMenu.Portal>
            <DropdownMenu.SubContent
              sideOffset={isNarrow ? -OVERLAP : 6}
              alignOffset={isNarrow ? 38 : -5}
              collisionPadding={8}
              className="floating z-40 min-w-52 animate-fade p-1 outline-none"
            >
              <Groups groups={other} onChoose={onChoose} />
            </DropdownMenu.SubContent>
          </DropdownMenu.Portal>
        </DropdownMenu.Sub>
      )}
    </>
  );
}

function Groups({ groups, onChoose }: Choosing & { groups: Command[][] }) {
  return [...groups.entries()].map(([index, commands]) => (
    <Fragment key={index}>
      {index > 0 && <DropdownMenu.Separator className={LINE} />}
      {commands.map((command) => (
        <DropdownMenu.Item key={command.label} className={ITEM} onSelect={() => onChoose(command)}>
          <command.icon className="text-muted" />
          {command.label}
        </DropdownMenu.Item>
      ))}
    </Fragment>
  ));
}
