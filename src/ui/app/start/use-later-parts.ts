import { useQuery } from "@tanstack/react-query";
import { preload } from "../../kit/preload";

// Also preloaded, as the server may have ended by the time that the user leaves a plan for the start page.
const laterParts = preload(() => import("./later-parts"));

const laterPartsQuery = {
  queryKey: ["later-parts"],
  async queryFn() {
    // React may run this in the very task that puts the goal box on the page, which must not be held up.
    await new Promise((resolve) => setTimeout(resolve));
    return { ...(await laterParts()) };
  },
  staleTime: Infinity,
  gcTime: Infinity,
  throwOnError: true,
};

/** Loads once the goal box is up. With `lazy` the request would start before that, and Suspense would add 300 ms. */
export function useLaterParts() {
  return useQuery(laterPartsQuery).data;
}
