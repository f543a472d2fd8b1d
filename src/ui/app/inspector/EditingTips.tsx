import { t } from "../../../base/i18n";
import { Disclosure } from "../../kit/Disclosure";
import { shortcutText } from "../../kit/keys";
import { Section } from "../../views/inspector/fields";

const TIPS = [
  [t("Edit a subtask"), t("Click its card")],
  [t("Add a dependency"), t("Drag from a card's dot")],
  [t("Add a next step"), t("Drag the dot to empty space")],
  [t("Insert or unlink"), t("Click an arrow")],
  [t("Select several"), t("Shift-click or Shift-drag")],
  [t("Zoom"), shortcutText(t("Pinch, or Mod+scroll"))],
];

export function EditingTips() {
  return (
    <Section tight>
      <Disclosure title={t("How to edit")}>
        <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1.5 text-xs">
          {TIPS.map(([what, how]) => [
            <dt key={what}>{what}</dt>,
            <dd key={how} className="text-right text-muted">
              {how}
            </dd>,
          ])}
        </dl>
      </Disclosure>
    </Section>
  );
}
