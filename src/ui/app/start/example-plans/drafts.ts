import { codeReview } from "./code-review";
import { feedbackSheet } from "./feedback-sheet";
import { hangzhouTrip } from "./hangzhou-trip";
import { houseMove } from "./house-move";
import { mortgageReport } from "./mortgage-report";
import { vectorDatabases } from "./vector-databases";

export const DRAFTS = {
  "vector-databases": vectorDatabases,
  "feedback-sheet": feedbackSheet,
  "code-review": codeReview,
  "hangzhou-trip": hangzhouTrip,
  "mortgage-report": mortgageReport,
  "house-move": houseMove,
};
