import { X } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import { t, translate } from "../../../base/i18n";
import { useEditor } from "../../editor/editor";
import { IconButton } from "../../kit/Button";
import { closeThoughts } from "./exploring";

interface SheetProps {
  title: string;
  status?: string;
  /** Sized to its content. */
  small?: boolean;
  children: ReactNode;
}

/** A dialog that covers the canvas and the side panel, since a tree needs the width of both. */
export function Sheet({ title, status, small, children }: SheetProps) {
  const editor = useEditor();
  const [opener] = useState(document.activeElement);
  const close = () => closeThoughts(editor);
  return (
    <Dialog.Root open onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-30 flex justify-center bg-[#0a0b1066] p-2 sm:p-5 print:hidden">
          <Dialog.Content
            aria-describedby={undefined}
            onOpenAutoFocus={(event) => {
              event.preventDefault();
              const sheet = event.target as HTMLElement;
              (sheet.querySelector<HTMLElement>("input:checked, [data-first]") ?? sheet).focus();
            }}
            // The opening button unmounts when a path replaces its subtask.
            onCloseAutoFocus={() =>
              opener instanceof HTMLElement && opener.isConnected ? opener.focus() : editor.camera?.focus()
            }
            className={`floating flex w-full min-w-0 animate-fade flex-col overflow-hidden bg-surface outline-none ${small ? "mt-[12vh] max-w-md self-start" : "max-w-[1500px]"}`}
          >
            <div className="flex min-h-11 shrink-0 items-center border-b pr-1.5 pl-4">
              <div className="flex min-w-0 flex-1 gap-x-3 py-1.5 max-sm:flex-col sm:items-baseline">
                <Dialog.Title className="truncate font-semibold">{title}</Dialog.Title>
                <p className="shrink-0 text-xs text-muted tabular-nums">{status && translate(status)}</p>
              </div>
              <IconButton icon={X} label={t("Close")} onClick={close} />
            </div>
            {children}
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

/** Lays out a tree with a column beside it, or under it on a narrow screen. */
export function TreeLayout({ tree, children }: { tree: ReactNode; children: ReactNode }) {
  return (
    <div className="flex min-h-0 flex-1 max-md:flex-col">
      <div className="min-h-0 min-w-0 flex-1 bg-canvas">{tree}</div>
      <div className="flex min-h-0 shrink-0 flex-col max-md:max-h-[55%] max-md:border-t md:w-[360px] md:border-l">
        {children}
      </div>
    </div>
  );
}
