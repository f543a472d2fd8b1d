import { test as base, expect } from "vitest";
import type { Fetch } from "../../llm/provider";
import { Workspace } from "../command";
import { ModelServer } from "../model-server";
import { DomEditor } from "./dom-editor";
import type { Locator } from "./locator";
import { Profile } from "./profile";
import { Tab } from "./tab";
import "./matchers";

export { expect };

const HOST = "https://planvas.test";

interface Fixtures {
  /** The browser's languages. Set them for a suite with `test.override({ languages: ["zh-CN"] })`. */
  languages: string[];
  profile: Profile;
  model: ModelServer;
  workspace: Workspace;
  /** The app on a static host, with no model configured. */
  hosted: DomEditor;
  /** The app on a static host, with the scripted model configured. */
  editor: DomEditor;
  /** Opens a link that a command has printed, in a new tab. */
  visit(url: string): Promise<DomEditor>;
  /** Starts the command with the scripted model, and opens the page that it serves. This spawns a process. */
  serve(env?: Record<string, string>, args?: string[]): Promise<DomEditor>;
}

async function open(profile: Profile, url: string): Promise<DomEditor> {
  const tab = new Tab(profile);
  await tab.goto(url);
  return new DomEditor(tab);
}

// biome-ignore-start lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
export const test = base.extend<Fixtures>({
  languages: async ({}, use) => use(["en-US"]),

  /** An uncaught error in any of its tabs fails the test. */
  async profile({ languages }, use) {
    const profile = new Profile();
    profile.languages = languages;
    await use(profile);
    await profile.close();
    if (profile.errors.length > 0) throw profile.errors[0];
  },

  /** Pages call this model directly. It listens on a socket only for the command. */
  async model({ profile }, use) {
    const model = await ModelServer.start();
    profile.hosts.set(new URL(model.url).origin, (url, init) => model.fetch(url, init));
    await use(model);
    model.close();
  },

  async workspace({}, use) {
    const workspace = new Workspace();
    await use(workspace);
    await workspace.close();
  },

  hosted: async ({ profile }, use) => use(await open(profile, HOST)),

  async editor({ profile, model }, use) {
    const settings = { baseUrl: model.url, plannerModel: "big", executorModel: "small" };
    profile.localStorage.set("planvas.settings", JSON.stringify({ version: 1, settings, keys: {} }));
    await use(await open(profile, HOST));
  },

  /** Depends on `workspace` so that the tabs close before the workspace's commands are stopped. */
  async visit({ profile, workspace: _ }, use) {
    await use((url) => {
      profile.hosts.set(new URL(url).origin, fetch as Fetch);
      return open(profile, url);
    });
    await profile.close();
  },

  async serve({ model, workspace, visit }, use) {
    await use(async (env, args) => visit((await workspace.serve({ ...model.env, ...env }, args)).url));
  },
});
// biome-ignore-end lint/correctness/noEmptyPattern: as above.

export function expectStates(editor: DomEditor, states: Record<string, string>): Promise<void> {
  return expect.poll(() => editor.states()).toEqual(states);
}

export function expectArrows(editor: DomEditor, arrows: string): Promise<void> {
  return expect.poll(() => editor.arrows()).toEqual(arrows);
}

/** Advances the clock until `locator` matches, to skip the app's retry delays. */
export function skipUntil({ page }: DomEditor, locator: Locator): Promise<void> {
  return expect.poll(() => page.skip(250).then(() => locator.elements())).not.toHaveLength(0);
}
