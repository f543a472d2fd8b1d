import { AlignLeft, Check } from "lucide-react";
import { useStore } from "zustand";
import { storedValue } from "../../../browser/stored-value";
import { LENGTHS, type Length } from "../../../plan/length";
import { Button } from "../../kit/Button";
import { Menu } from "../../kit/Menu";

export const LENGTH_LABELS: Record<Length, string> = { brief: "Brief", standard: "Standard", long: "Long" };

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
        aria-label={`Length: ${LENGTH_LABELS[length]}`}
        title="The answer's length, unless the goal states one"
      >
        <span className="max-sm:hidden">Length: </span>
        {LENGTH_LABELS[length]}
      </Button>
    </Menu>
  );
}
