import { useQuery } from "@tanstack/react-query";
import { preload } from "../../kit/preload";

const laterPartsQuery = {
  queryKey: ["later-parts"],
  // Also preloaded, as the server may have ended by the time that the user leaves a plan for the start page.
  queryFn: preload(async () => ({ ...(await import("./later-parts")) })),
  staleTime: Infinity,
  gcTime: Infinity,
  throwOnError: true,
};

/** Loads once the goal box is up. With `lazy` the request would start before that, and Suspense would add 300 ms. */
export function useLaterParts() {
  return useQuery(laterPartsQuery).data;
}
