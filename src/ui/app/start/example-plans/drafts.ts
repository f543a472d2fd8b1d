import { codeReview } from "./code-review";
import { feedbackSheet } from "./feedback-sheet";
import { hangzhouTrip } from "./hangzhou-trip";
import { houseMove } from "./house-move";
import { mortgageReport } from "./mortgage-report";
import { riskyCodeTests } from "./risky-code-tests";
import { vectorDatabasesDraft } from "./vector-databases";

/** Each writes its example in the reader's language. */
export const DRAFTS = {
  "mortgage-report": mortgageReport,
  "feedback-sheet": feedbackSheet,
  "risky-code-tests": riskyCodeTests,
  "vector-databases": vectorDatabasesDraft,
  "code-review": codeReview,
  "hangzhou-trip": hangzhouTrip,
  "house-move": houseMove,
};
