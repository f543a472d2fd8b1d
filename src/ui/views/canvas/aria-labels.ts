import type { AriaLabelConfig } from "@xyflow/react";
import { t } from "../../../base/i18n";

const CARD_HELP = t("Press Enter to select it, Delete to remove it, or Escape to clear the selection.");

/** React Flow's own words for screen readers, as far as this canvas uses them. */
export const ARIA_LABELS: Partial<AriaLabelConfig> = {
  "node.a11yDescription.default": CARD_HELP,
  "node.a11yDescription.keyboardDisabled": CARD_HELP,
  "edge.a11yDescription.default": t("Select an arrow, then press Delete to remove the dependency."),
  "handle.ariaLabel": t("Drag to another card to add a dependency"),
};

export const CARD_ROLE = { "aria-roledescription": t("card") };
export const GROUP_ROLE = { "aria-roledescription": t("group") };
export const ARROW_ROLE = { "aria-roledescription": t("arrow") };
