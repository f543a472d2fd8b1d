import { t } from "../../../base/i18n";
import { isSupported } from "../../editor/command";
import { useEditor } from "../../editor/editor";
import { useKeyPreference } from "../../editor/shortcut-scope";
import { useLayout } from "../../editor/stage-layout";
import { KeyCap } from "../../kit/KeyCap";
import { Modal } from "../../kit/Modal";
import { Switch } from "../../kit/Switch";
import { CARD_KEYS } from "../canvas/use-card-keys";
import { ROW_KEYS } from "../outline/use-row-gestures";
import { bySection, useListedCommands } from "./listed-commands";
import { closeOverlay } from "./overlay";

export function HelpSheet() {
  const editor = useEditor();
  const offStage = useKeyPreference((preference) => preference.offStage);
  const sections = [
    useLayout() === "outline"
      ? { title: t("In the outline"), commands: ROW_KEYS }
      : { title: t("On the canvas"), commands: CARD_KEYS },
    ...bySection(useListedCommands().filter((command) => command.keys && isSupported(editor, command))),
  ];
  return (
    <Modal
      title={t("Keyboard shortcuts")}
      description={t("Shortcuts work everywhere but in a text field or a dialog. Escape takes you back to the cards.")}
      onClose={() => closeOverlay(editor)}
    >
      <div className="gap-8 sm:columns-2">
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
      <div className="border-t pt-2">
        <Switch
          label={t("Single keys also work outside the canvas and the outline")}
          value={offStage}
          onChange={(on) => useKeyPreference.setState({ offStage: on })}
        />
      </div>
    </Modal>
  );
}
