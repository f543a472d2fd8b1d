import { useId, useState } from "react";
import { formatPercent } from "../../../base/format";
import { joinTranslated, t } from "../../../base/i18n";
import { parseAmount, parseFraction } from "../../../plan/amount";
import { FrozenWhilePressed } from "../../kit/FrozenWhilePressed";
import { isPlainEnter } from "../../kit/keys";

/** How to parse, format and describe the numbers that a setting accepts. */
interface NumberRange {
  parse(text: string): number | undefined;
  format(value: number): string;
  /** A sentence that says what to enter. */
  expected: string;
}

export const FRACTION: NumberRange = {
  parse: parseFraction,
  format: String,
  expected: t("Enter a number from 0 to 1."),
};
export const PERCENTAGE: NumberRange = {
  parse: parseFraction,
  format: formatPercent,
  expected: t("Enter a percentage from 0 to 100."),
};

export function integerRange(min: number, max = Number.POSITIVE_INFINITY): NumberRange {
  return {
    parse(text) {
      const amount = parseAmount(text, true);
      return amount !== undefined && amount >= min && amount <= max ? amount : undefined;
    },
    format: String,
    expected: Number.isFinite(max)
      ? t("Enter a whole number from {min} to {max}.", { min, max })
      : t("Enter a whole number from {min} up.", { min }),
  };
}

interface NumberFieldProps {
  label: string;
  range: NumberRange;
  value: number;
  onChange(value: number): void;
}

/** Commits on Enter or blur, since a half-typed number is a different number. */
export function NumberField({ label, range, value, onChange }: NumberFieldProps) {
  const id = useId();
  const [draft, setDraft] = useState<{ text: string; baseValue: number; invalid?: boolean }>();
  // Drop a rejected draft once Undo or Reset has changed the value.
  if (draft && draft.baseValue !== value) setDraft(undefined);
  const commit = () => {
    if (!draft) return;
    const parsed = range.parse(draft.text);
    setDraft(parsed === undefined ? { ...draft, invalid: true } : undefined);
    if (parsed !== undefined && parsed !== value) onChange(parsed);
  };
  return (
    <div className="text-xs">
      <div className="flex items-center justify-between gap-3">
        <label htmlFor={id}>{label}</label>
        <input
          id={id}
          inputMode="decimal"
          autoComplete="off"
          aria-invalid={draft?.invalid}
          aria-describedby={draft?.invalid ? `${id}-problem` : undefined}
          value={draft?.text ?? range.format(value)}
          onChange={({ target }) => setDraft({ ...draft, text: target.value, baseValue: value })}
          onBlur={commit}
          onKeyDown={(event) => isPlainEnter(event) && commit()}
          className="field min-h-7 w-16 shrink-0 py-0 text-right tabular-nums aria-invalid:border-failed"
        />
      </div>
      <FrozenWhilePressed>
        {draft?.invalid && (
          <p id={`${id}-problem`} role="alert" className="mt-1 text-failed">
            {joinTranslated([range.expected, t("It is still {value}.", { value: range.format(value) })])}
          </p>
        )}
      </FrozenWhilePressed>
    </div>
  );
}
