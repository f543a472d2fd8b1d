/** Answers with the keys of the reviews that no command waits on any more. */
export const ENDED_REVIEWS_ROUTE = "/api/reviews/ended";
