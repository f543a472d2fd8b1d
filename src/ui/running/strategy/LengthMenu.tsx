import { AlignLeft, Check } from "lucide-react";
import { useStore } from "zustand";
import { t, tc } from "../../../base/i18n";
import { storedValue } from "../../../browser/stored-value";
import { LENGTHS, type Length } from "../../../plan/length";
import { Button } from "../../kit/Button";
import { Menu } from "../../kit/Menu";
import { rich } from "../../kit/rich";

export const LENGTH_LABELS: Record<Length, string> = {
  brief: tc("length", "Brief"),
  standard: tc("length", "Standard"),
  long: tc("length", "Long"),
};

const stored = storedValue<unknown>("planvas.length");

/** The length for the next plan. The standard one is undefined, so that it stays out of the plan's settings. */
export function chosenLength(): Length | undefined {
  return LENGTHS.find((length) => length === stored.get() && length !== "standard");
}

/** Chooses the answer's length, beside the goal. */
export function LengthMenu() {
  const length = useStore(stored, chosenLength) ?? "standard";
  const items = LENGTHS.map((each) => ({
    label: LENGTH_LABELS[each],
    icon: Check,
    checked: each === length,
    onSelect: () => stored.set(each),
  }));
  return (
    <Menu items={items}>
      <Button
        tone="quiet"
        small
        icon={AlignLeft}
        iconOnlyWhenNarrow={length === "standard"}
        aria-label={t("Length: {length}", { length: LENGTH_LABELS[length] })}
        title={t("The answer's length, unless the goal states one")}
      >
        {rich("<prefix>Length: </prefix>{length}", {
          prefix: (text) => <span className="max-sm:hidden">{text}</span>,
          length: LENGTH_LABELS[length],
        })}
      </Button>
    </Menu>
  );
}
