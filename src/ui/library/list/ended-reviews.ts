import { useQuery } from "@tanstack/react-query";
import { fetchFromServer } from "../../../browser/local-server";
import { ENDED_REVIEWS_ROUTE } from "../../../external/review/ended-reviews-route";

const POLL_MS = 2000;

/** The keys of the reviews whose command has ended. */
export async function fetchEndedReviews(): Promise<string[]> {
  return (await fetchFromServer(ENDED_REVIEWS_ROUTE, { cache: "no-store" })).json();
}

/** Which plans' waiting commands have ended. If no server answers, no command is left. */
export function useEndedReviews(requests: readonly string[]): (key: string) => boolean {
  const { data, isError } = useQuery({
    queryKey: ["ended-reviews", ...requests],
    queryFn: fetchEndedReviews,
    enabled: requests.length > 0,
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  return (key) => isError || data?.includes(key) === true;
}

/** Whether the command that made a plan's `request` has ended. */
export function useHasEnded(key: string | undefined, request: string | undefined): boolean {
  const hasEnded = useEndedReviews(request === undefined ? [] : [request]);
  return key !== undefined && request !== undefined && hasEnded(key);
}
