import { useEffect } from "react";
import { t } from "../../../base/i18n";
import { useEditor } from "../../editor/editor";
import { CornerPopover } from "../../views/inspector/CornerPopover";
import { EstimateDetails } from "./EstimateDetails";
import { estimateViewStoreOf, useEstimate, useEstimateView } from "./use-estimate";

/** The estimate's details, while a command has opened them. */
export function EstimatePopover() {
  const viewStore = estimateViewStoreOf(useEditor());
  const open = useEstimateView(({ details }) => details);
  const estimated = useEstimate(open);
  const isShown = estimated !== undefined;
  // Close the details when their estimate goes, or they would reopen with the next one.
  useEffect(() => (isShown ? () => viewStore.setState({ details: false }) : undefined), [isShown, viewStore]);
  return (
    <CornerPopover
      title={t("Cost and time")}
      open={isShown}
      onOpenChange={(details) => viewStore.setState({ details })}
    >
      {estimated && <EstimateDetails {...estimated} />}
    </CornerPopover>
  );
}
