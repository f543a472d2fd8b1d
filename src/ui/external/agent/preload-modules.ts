import { libraryConnection } from "../../../browser/library-connection";

/**
 * Preloads the lazily imported modules. The server may end at any time, as it does with its agent, and they could not
 * be fetched when the user then wants to read and export the plan.
 */
export async function preloadLazyModules(): Promise<unknown> {
  // A browser does not fetch a module again once that has failed.
  await libraryConnection.whenBack();
  return Promise.allSettled([
    import("./ServerNotices"),
    import("../../library/list/Activity"),
    import("../../library/list/Library"),
    import("../../library/versions/Versions"),
    import("../../library/versions/version-actions"),
    import("../../library/sharing/LinkDialog"),
    import("../../../sharing/canvas-svg"),
    import("../../../sharing/run-report"),
    import("../../../formats/import-plan"),
    import("../../../formats/losses"),
  ]);
}
