import { estimateSummary } from "../../../insights/estimate/describe-estimate";
import { useEstimate } from "./use-estimate";

/** What the rest of the plan will cost and take, as far as that is known. */
export function EstimateLine() {
  const estimated = useEstimate();
  const text = estimated && estimateSummary(estimated.estimate);
  return text ? <p className="text-xs tabular-nums">{text}</p> : null;
}
