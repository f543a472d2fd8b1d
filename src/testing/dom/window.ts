import { setMaxListeners } from "node:events";
import { Element, GlobalWindow, HTMLElement, HTMLInputElement } from "happy-dom";
import { LAYOUT } from "./layout";
import { catchDownloads, type Load, locksOf, platformOf } from "./platform";
import type { Profile } from "./profile";
import { runScript } from "./scripts";
import { StorageUse } from "./storage-use";

/** Libraries use these globals to detect Node. */
const NODE_ONLY = { process: undefined, Buffer: undefined, global: undefined };
/** Node has these globals too, but the page needs the versions that work with happy-dom's elements. */
const FROM_THE_WINDOW = ["Event", "EventTarget", "CustomEvent", "FormData", "navigator", "sessionStorage"];
const NODE_GLOBALS = new Set(Object.getOwnPropertyNames(globalThis));
let pageGlobals: string[] | undefined;

// happy-dom has these only as attributes. All of its windows share their elements' classes.
for (const [name, attribute] of Object.entries({ ariaLabel: "aria-label", ariaExpanded: "aria-expanded" })) {
  Object.defineProperty(Element.prototype, name, {
    get() {
      return this.getAttribute(attribute);
    },
  });
}

// The app's file inputs may be detached from the document, so a listener there would miss their clicks.
HTMLInputElement.prototype.click = function () {
  const window = this.ownerDocument.defaultView;
  if (this.type === "file") window?.dispatchEvent(new window.CustomEvent("filechooser", { detail: this }));
  else HTMLElement.prototype.click.call(this);
};

export interface AppWindow {
  window: Load["window"];
  storage: StorageUse;
  close(): Promise<void>;
}

/** Starts the app afresh in a new window. `html` is the page as its host serves it. */
export function openWindow(profile: Profile, url: string, html = ""): AppWindow {
  const happy = new GlobalWindow({ url });
  const window = happy as unknown as Load["window"];
  const closing = new AbortController();
  // Every request and socket of the page listens to it, which Node would take for a leak.
  setMaxListeners(0, closing.signal);
  const load = { window, profile, closed: closing.signal };
  const storage = new StorageUse(profile.indexedDB);
  const reportError = (error: unknown) => profile.errors.push(error);
  const platform = { ...platformOf(load), ...LAYOUT, indexedDB: storage.factory, reportError };
  for (const [name, value] of Object.entries(platform)) Object.defineProperty(window, name, { value, writable: true });
  Object.defineProperty(window.navigator, "locks", { value: locksOf(load) });
  Object.defineProperty(window.navigator, "languages", { value: profile.languages });
  catchDownloads(load);

  // The app reads nothing from the served HTML except the local server's marker.
  window.document.head.innerHTML = html.match(/<meta name=[^>]*>/g)?.join("") ?? "";
  window.document.body.innerHTML = '<div id="root"></div>';
  window.addEventListener("error", ({ error }) => reportError(error));
  // React Flow follows a drag on the event's `view`, which user-event leaves out.
  for (const type of ["mousedown", "mouseup"]) {
    window.addEventListener(type, (event) => Object.defineProperty(event, "view", { value: window }), true);
  }
  profile.windows.add(window);

  pageGlobals ??= [...new Set([...namesIn(window), ...FROM_THE_WINDOW, ...Object.keys(platform)])];
  const globals = Object.fromEntries(pageGlobals.map((name) => [name, Reflect.get(window, name)]));
  runScript("app.js", { ...globals, ...NODE_ONLY, globalThis: window });

  return {
    window,
    storage,
    async close() {
      window.dispatchEvent(new window.Event("beforeunload"));
      profile.windows.delete(window);
      closing.abort();
      await storage.close();
      await happy.happyDOM.close();
    },
  };
}

function namesIn(window: object): string[] {
  return Object.getOwnPropertyNames(window).filter((name) => !NODE_GLOBALS.has(name) && /^\w+$/.test(name));
}
