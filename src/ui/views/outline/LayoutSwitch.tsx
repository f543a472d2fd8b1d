import { ListTree, Network } from "lucide-react";
import { t } from "../../../base/i18n";
import { useLayout } from "../../editor/stage-layout";
import { IconButton } from "../../kit/Button";
import { OUTLINE_COMMANDS } from "./outline-commands";

/** Shows the layout that a click switches to. */
export function LayoutSwitch() {
  const isOutline = useLayout() === "outline";
  const { keys, run } = OUTLINE_COMMANDS.switchLayout;
  return (
    <IconButton
      icon={isOutline ? Network : ListTree}
      label={isOutline ? t("Show as canvas") : t("Show as outline")}
      shortcut={keys[0]}
      className={isOutline ? "[&>svg]:-rotate-90" : ""}
      onClick={run}
    />
  );
}
