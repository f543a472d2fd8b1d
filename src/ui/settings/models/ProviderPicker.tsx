import { t } from "../../../base/i18n";
import { PRESETS, type Preset } from "../../../llm/presets";
import { RadioChip } from "../../kit/RadioChip";

const GROUPS = [
  { title: t("Online providers"), presets: PRESETS.filter(({ local }) => !local) },
  { title: t("On your computer, or elsewhere"), presets: [...PRESETS.filter(({ local }) => local), undefined] },
];

export function ProviderPicker({ chosen, onChoose }: { chosen?: Preset; onChoose(preset?: Preset): void }) {
  return (
    <div role="radiogroup" aria-label={t("Provider")} className="flex flex-col gap-3">
      {GROUPS.map(({ title, presets }) => (
        <div key={title}>
          <p className="caption mb-1.5">{title}</p>
          <div className="flex flex-wrap gap-1.5">
            {presets.map((preset) => (
              <RadioChip
                key={preset?.id ?? ""}
                name="provider"
                checked={preset === chosen}
                onChange={() => onChoose(preset)}
              >
                {preset?.label ?? t("Other URL")}
              </RadioChip>
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}
