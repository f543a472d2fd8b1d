import { Search } from "lucide-react";
import { CommandTextButton } from "../../editor/CommandButton";
import { KeyCap } from "../../kit/KeyCap";
import { PALETTE_COMMANDS } from "./palette-commands";

export function PaletteButton() {
  const { palette } = PALETTE_COMMANDS;
  return (
    <CommandTextButton
      command={palette}
      icon={Search}
      tone="quiet"
      aria-label={palette.label}
      aria-haspopup="dialog"
      title={palette.label}
      className="px-2! max-xl:*:[span]:hidden"
    >
      <span className="flex items-center gap-2">
        {palette.label}
        <KeyCap keys={palette.keys[0]} />
      </span>
    </CommandTextButton>
  );
}
