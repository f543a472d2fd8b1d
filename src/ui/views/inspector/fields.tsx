import { type ReactNode, useId } from "react";
import { tc } from "../../../base/i18n";
import type { Edit } from "../../../plan/edits";
import { useFieldDraft } from "../../editor/use-field-draft";
import { useOptimisticValue } from "../../kit/use-optimistic-value";

interface FieldProps<Value> {
  label: string;
  placeholder?: string;
  value: Value | undefined;
  /** Gets null when the field is emptied. */
  edit(value: Value | null): Edit;
  /** Always drawn as a box, for a field that the user is expected to fill in. */
  boxed?: boolean;
  /** Commit only on blur, and not at pauses in typing. */
  commitsOnBlur?: boolean;
  /** Take the focus on mount, for a field that replaces the button that opened it. */
  focusOnMount?: boolean;
}

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

export function TextField({ label, placeholder, value, edit, boxed, commitsOnBlur, focusOnMount }: FieldProps<string>) {
  const id = useId();
  const { draft: _, ...typing } = useFieldDraft(value ?? "", (text) => edit(text || null), commitsOnBlur);
  return (
    <div>
      <label htmlFor={id} className="caption">
        {label}
      </label>
      <textarea
        id={id}
        ref={focusOnMount ? focusAtEnd : undefined}
        dir="auto"
        placeholder={placeholder}
        {...typing}
        className={`field field-sizing-content max-h-72 resize-none ${boxed ? "mt-1 min-h-24" : "field-quiet -mx-2 w-[calc(100%+1rem)]"}`}
      />
    </div>
  );
}

/** A list, typed as one item a line. */
export function ListField({ value, edit, ...props }: FieldProps<string[]>) {
  const itemsOf = (text: string | null) =>
    text
      ?.split("\n")
      .map((item) => item.trim())
      .filter(Boolean) ?? [];
  return (
    <TextField
      {...props}
      value={value?.join("\n")}
      edit={(text) => edit(itemsOf(text).length > 0 ? itemsOf(text) : null)}
    />
  );
}

export const COMPLEXITY_LABELS = {
  low: tc("complexity", "Low"),
  medium: tc("complexity", "Medium"),
  high: tc("complexity", "High"),
};

interface ChoiceProps<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: Value | undefined;
  /** If it returns a promise, the choice is shown until that settles. */
  onChange(value: Value): unknown;
}

export function Choice<Value extends string>({ label, options, value, onChange }: ChoiceProps<Value>) {
  const name = useId();
  const [shown, show] = useOptimisticValue(value);
  return (
    <div role="radiogroup" aria-labelledby={name} className="flex items-center justify-between gap-2">
      <span id={name} title={label} className="caption truncate">
        {label}
      </span>
      <div className="flex shrink-0 rounded-lg bg-wash p-0.5">
        {(Object.keys(options) as Value[]).map((option) => (
          <label
            key={option}
            className="relative flex h-6 items-center rounded-md px-2 text-xs font-medium text-muted outline-accent has-checked:bg-raised has-checked:text-ink has-checked:shadow-card has-focus-visible:outline-2 dark:has-checked:bg-line-strong"
          >
            <input
              type="radio"
              name={name}
              checked={option === shown}
              onChange={() => show(option, onChange(option))}
              className="absolute inset-0 size-full cursor-pointer opacity-0"
            />
            {options[option]}
          </label>
        ))}
      </div>
    </div>
  );
}

export function Section({ title, tight, children }: { title?: string; tight?: boolean; children: ReactNode }) {
  return (
    <div
      className={`flex flex-col gap-3 border-b px-4 last:border-0 empty:hidden ${tight ? "py-1.5 has-open:pb-4" : "py-3"}`}
    >
      {title && <h3 className="caption">{title}</h3>}
      {children}
    </div>
  );
}
