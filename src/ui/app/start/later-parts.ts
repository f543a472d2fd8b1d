// The parts of the start page that nobody needs in order to type a goal.

export { Activity } from "../../library/list/Activity";
export { LengthMenu } from "../../running/strategy/LengthMenu";
export { ModeChoice } from "../../running/strategy/ModeChoice";
export { PlansAndExamples } from "./PlansAndExamples";
export { SavedPlanningNotice } from "./SavedPlanningNotice";
