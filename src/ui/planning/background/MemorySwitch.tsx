import { useId } from "react";
import { t } from "../../../base/i18n";
import { setMemory, useMemory } from "./memory";

export function MemorySwitch() {
  const { on } = useMemory();
  const note = useId();
  return (
    <div className="flex flex-wrap items-center gap-x-2 px-1 text-xs">
      <label className="flex h-7 cursor-pointer items-center gap-2 font-medium">
        <input
          type="checkbox"
          aria-describedby={note}
          checked={on}
          onChange={({ target }) => setMemory(target.checked)}
          className="size-3.5 accent-accent"
        />
        {t("Learn from earlier plans")}
      </label>
      <p id={note} className="text-muted">
        {t("Sends the model the outline of up to three similar plans, and what went wrong in them.")}
      </p>
    </div>
  );
}
