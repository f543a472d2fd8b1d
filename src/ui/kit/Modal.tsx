import { X } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ReactNode, useRef, useState } from "react";
import { t } from "../../base/i18n";
import { Button, IconButton } from "./Button";
import { isComposing } from "./keys";
import { Notice } from "./Notice";

interface ModalProps {
  title: string;
  description: string;
  /** For a dialog with typed input, which a stray click must not discard. */
  ignoresOutsideClicks?: boolean;
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** A dialog that is open while it is rendered. It takes the focus, unless a child has, and restores it on close. */
export function Modal({ title, description, ignoresOutsideClicks, wide, onClose, children }: ModalProps) {
  const [opener] = useState(document.activeElement);
  const content = useRef<HTMLDivElement>(null);
  const [confirming, setConfirming] = useState(false);
  // A provider shows a new key only once, so one that is typed and not saved may be the only copy.
  const unsavedKey = () =>
    [...(content.current?.querySelectorAll<HTMLInputElement>("input[type=password]") ?? [])].find(({ value }) => value);
  const keepEditing = () => {
    setConfirming(false);
    (unsavedKey() ?? content.current)?.focus();
  };
  const close = () => (!unsavedKey() ? onClose() : confirming ? keepEditing() : setConfirming(true));
  return (
    <Dialog.Root open onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 grid animate-fade items-start justify-items-center overflow-y-auto bg-[#0a0b1066] p-3 sm:py-[7vh]">
          <Dialog.Content
            ref={content}
            onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
            onInteractOutside={(event) => ignoresOutsideClicks && event.preventDefault()}
            // Left alone, the focus would land on Close while the rest is still loading.
            onOpenAutoFocus={(event) => {
              event.preventDefault();
              (event.target as HTMLElement).focus({ preventScroll: true });
            }}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            className={`floating relative w-full min-w-0 animate-rise bg-surface p-5 outline-none ${wide ? "max-w-6xl" : "max-w-xl"}`}
          >
            <Dialog.Title className="pr-8 text-base font-semibold tracking-tight wrap-anywhere">{title}</Dialog.Title>
            <Dialog.Description className="mt-0.5 mb-5 pr-8 text-muted">{description}</Dialog.Description>
            {confirming && (
              <div className="mb-4">
                <Notice tone="warning">
                  <p>{t("The key that you typed is not saved.")}</p>
                  <div className="mt-1.5 flex flex-wrap gap-2">
                    <Button small autoFocus onClick={keepEditing}>
                      {t("Keep editing")}
                    </Button>
                    <Button small onClick={onClose}>
                      {t("Discard it and close")}
                    </Button>
                  </div>
                </Notice>
              </div>
            )}
            {children}
            <IconButton icon={X} label={t("Close")} onClick={close} className="absolute top-3 right-3" />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
