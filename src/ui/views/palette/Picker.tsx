import { Command, useCommandState } from "cmdk";
import { Search, X } from "lucide-react";
import { Dialog } from "radix-ui";
import type { ReactNode } from "react";
import { t } from "../../../base/i18n";
import { useEditor } from "../../editor/editor";
import { isComposing, pressedKeys } from "../../kit/keys";
import { closeOverlay } from "./overlay";

export interface Option {
  /** Unique in the picker, and valid as an element id. */
  id: string;
  content: ReactNode;
  choose(): void;
}

interface PickerProps {
  title: string;
  placeholder: string;
  query: string;
  onQuery(query: string): void;
  groups: readonly { title: string; options: readonly Option[] }[];
  /** The number of results, or a message that there are none. */
  status: string;
}

const elementId = (option: string) => `option-${option}`;

/** A search field over a list of options. It closes and restores the focus before it runs the chosen option. */
export function Picker({ title, placeholder, query, onQuery, groups, status }: PickerProps) {
  const editor = useEditor();
  const close = () => closeOverlay(editor);
  const filled = groups.filter(({ options }) => options.length > 0);
  return (
    <Dialog.Root open onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 flex animate-fade items-start justify-center bg-[#0a0b1066] p-3 sm:pt-[12vh]">
          <Dialog.Content
            aria-describedby={undefined}
            onCloseAutoFocus={(event) => event.preventDefault()}
            onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
            onKeyDown={(event) => {
              if (pressedKeys(event.nativeEvent) !== "Mod+K") return;
              event.preventDefault();
              close();
            }}
            className="floating relative flex max-h-[min(30rem,100%)] w-full max-w-xl min-w-0 overflow-hidden outline-none"
          >
            <Dialog.Title className="sr-only">{title}</Dialog.Title>
            <Command
              label={title}
              shouldFilter={false}
              vimBindings={false}
              loop
              className="flex min-w-0 flex-1 flex-col outline-none"
            >
              <div className="flex h-12 shrink-0 items-center gap-2.5 border-b pr-12 pl-4">
                <Search className="text-muted" />
                <QueryField placeholder={placeholder} query={query} onQuery={onQuery} hasOptions={filled.length > 0} />
              </div>
              <Command.List
                label={title}
                aria-label={title}
                className="min-h-0 scroll-py-1.5 overflow-y-auto px-1.5 outline-none"
              >
                {filled.map(({ title, options }) => (
                  <Command.Group
                    key={title}
                    heading={<p className="caption px-2.5 pt-1 pb-1">{title}</p>}
                    value={title}
                    className="py-1.5"
                  >
                    {options.map(({ id, content, choose }) => (
                      <Command.Item
                        key={id}
                        value={id}
                        asChild
                        onSelect={() => {
                          close();
                          choose();
                        }}
                      >
                        <div
                          id={elementId(id)}
                          className="flex min-h-8 cursor-pointer items-center gap-2.5 rounded-lg px-2.5 py-1 -outline-offset-1 outline-accent aria-selected:bg-wash aria-selected:outline-1 pointer-coarse:min-h-10"
                        >
                          {content}
                        </div>
                      </Command.Item>
                    ))}
                  </Command.Group>
                ))}
              </Command.List>
              <p
                role="status"
                className={`shrink-0 px-4 text-muted ${filled.length > 0 ? "border-t py-1.5 text-xs" : "py-6 text-center"}`}
              >
                {status}
              </p>
            </Command>
            <Dialog.Close
              aria-label={t("Close")}
              className="absolute top-2 right-2 grid size-8 place-items-center rounded-lg text-muted hover:bg-wash hover:text-ink"
            >
              <X />
            </Dialog.Close>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function QueryField({
  placeholder,
  query,
  onQuery,
  hasOptions,
}: Pick<PickerProps, "placeholder" | "query" | "onQuery"> & { hasOptions: boolean }) {
  const active = useCommandState(({ value }) => value);
  return (
    <Command.Input asChild value={query} onValueChange={onQuery}>
      <input
        // cmdk names the active option only after an arrow key, so a screen reader would miss the first match.
        aria-activedescendant={hasOptions && active ? elementId(active) : undefined}
        dir="auto"
        placeholder={placeholder}
        className="h-full min-w-0 flex-1 text-[15px] outline-none pointer-coarse:text-base"
      />
    </Command.Input>
  );
}
