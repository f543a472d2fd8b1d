import { isSupported } from "../../editor/command";
import { useEditor } from "../../editor/editor";
import { useLayout } from "../../editor/stage-layout";
import { KeyCap } from "../../kit/KeyCap";
import { Modal } from "../../kit/Modal";
import { CARD_KEYS } from "../canvas/use-card-keys";
import { ROW_KEYS } from "../outline/use-row-gestures";
import { bySection, useListedCommands } from "./listed-commands";
import { closeOverlay } from "./overlay";

export function HelpSheet() {
  const editor = useEditor();
  const sections = [
    useLayout() === "outline"
      ? { title: "In the outline", commands: ROW_KEYS }
      : { title: "On the canvas", commands: CARD_KEYS },
    ...bySection(useListedCommands().filter((command) => command.keys && isSupported(editor, command))),
  ];
  return (
    <Modal
      title="Keyboard shortcuts"
      description="Single keys work while the canvas or the outline has the focus. Escape takes you back there from a field or a panel."
      onClose={() => closeOverlay(editor)}
    >
      <div className="-mb-4 gap-8 sm:columns-2">
        {sections.map(({ title, commands }) => (
          <section key={title} className="break-inside-avoid pb-4">
            <h3 className="caption mb-1 border-b pb-1">{title}</h3>
            <dl>
              {commands.map(({ label, keys }) => (
                <div key={label} className="flex items-start justify-between gap-3 py-[3px]">
                  <dt>{label}</dt>
                  <dd className="flex shrink-0 gap-1">
                    {keys?.map((one) => (
                      <KeyCap key={one} keys={one} />
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Modal>
  );
}
