import type { State } from "../../../plan/schema";

export const STATE_LABELS: Record<State, string> = {
  TODO: "To do",
  IN_PROGRESS: "In progress",
  DONE: "Done",
  ABANDONED: "Abandoned",
};
