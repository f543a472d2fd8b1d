import { useState } from "react";
import { t } from "../../../base/i18n";
import { LabelledField } from "./LabelledField";

interface ModelFieldProps {
  label: string;
  hint: string;
  /** What an empty value means. */
  placeholder: string;
  /** The endpoint's models, if it has listed them. */
  models?: readonly string[];
  value: string;
  onChange(model: string): void;
}

const CUSTOM_NAME = "\n";

/** A choice among the listed models, or free text, since some endpoints list none or not all. */
export function ModelField({ label, hint, placeholder, models = [], value, onChange }: ModelFieldProps) {
  const [typing, setTyping] = useState(false);
  return (
    <LabelledField label={label} hint={hint}>
      {(ids) =>
        typing || models.length === 0 ? (
          <input
            {...ids}
            className="field"
            spellCheck={false}
            autoComplete="off"
            placeholder={placeholder}
            value={value}
            onChange={({ target }) => {
              setTyping(true);
              onChange(target.value);
            }}
          />
        ) : (
          <select
            {...ids}
            className="field"
            value={value}
            onChange={({ target }) => (target.value === CUSTOM_NAME ? setTyping(true) : onChange(target.value))}
          >
            {[...new Set(["", ...models, value])].map((model) => (
              <option key={model} value={model}>
                {model || placeholder}
              </option>
            ))}
            <option value={CUSTOM_NAME}>{t("Type a name…")}</option>
          </select>
        )
      }
    </LabelledField>
  );
}
