import { libraryConnection } from "../../browser/library-connection";

const IDLE_MS = 3000;

const firstInput = new Promise<unknown>((resolve) => {
  for (const type of ["pointermove", "keydown", "input"])
    addEventListener(type, resolve, { once: true, capture: true });
  setTimeout(resolve, IDLE_MS);
});

/**
 * Preloads a module that the start screen does not need, but that is a click away. The fetch starts at the user's first
 * input: late enough not to delay that screen, and early enough to finish before the click.
 */
export function preload<Module>(load: () => Promise<Module>): () => Promise<Module> {
  // A failed preload is reported later, when the module is needed. It fails for good, so it waits for the server.
  firstInput
    .then(() => libraryConnection.whenBack())
    .then(load)
    .catch(() => {});
  return load;
}
