import { create } from "zustand";
import { rememberToken } from "../../browser/local-server";

// The route is in the fragment, so that the page works from any folder of any static host.

type Route =
  | { screen: "start" | "planning" }
  | { screen: "plan"; key: string }
  /** With an `id`, the file is followed. */
  | { screen: "served-file"; id?: string }
  | { screen: "shared"; packed: string };

export const START_LINK = "#/";
export const PLANNING_LINK = "#/planning";
/** The packed plan follows this prefix. */
export const SHARED_LINK_PREFIX = "#/shared/";

export function planLink(key: string): string {
  return `#/plan/${key}`;
}

/** The page was opened with no route, as opposed to reloaded on the start page or opened on a plan. */
export const openedWithoutRoute = /^(#token=[^&]*)?$/.test(location.hash);

function readRoute(): Route {
  const launch = new URLSearchParams(location.hash.slice(1));
  const token = launch.get("token");
  if (token) {
    rememberToken(token);
    // Remove the token from the address bar and the history, where it could be copied along with a link.
    const plan = launch.get("agent") ?? launch.get("plan");
    history.replaceState(null, "", plan ? planLink(plan) : START_LINK);
    if (launch.has("file")) return { screen: "served-file", id: launch.get("file") || undefined };
  }
  if (location.hash.startsWith(SHARED_LINK_PREFIX))
    return { screen: "shared", packed: location.hash.slice(SHARED_LINK_PREFIX.length) };
  // `planvas mcp` gives agents the second form.
  const key = /^#\/(?:plan|agent)\/([\w-]+)$/.exec(location.hash)?.[1];
  return key ? { screen: "plan", key } : { screen: location.hash === PLANNING_LINK ? "planning" : "start" };
}

export const useRoute = create<Route>(readRoute);

addEventListener("hashchange", () => useRoute.setState(readRoute(), true));

export function navigate(link: string): void {
  // Back must not return to the planning screen or reopen a shared link, so their history entries are replaced.
  if (location.hash === PLANNING_LINK || location.hash.startsWith(SHARED_LINK_PREFIX)) location.replace(link);
  else location.hash = link;
  useRoute.setState(readRoute(), true);
}
