import { TestRepository } from "../git-repository";
import { type Script, ScriptedAgent } from "../scripted-agents";
import type { DomEditor } from "./dom-editor";
import { test as base, expect } from "./fixtures";

export { expect, expectStates } from "./fixtures";

interface CodingOptions {
  /** The files of the repository's one commit. */
  files?: Record<string, string>;
  script?: Script;
  /** For the command, such as a task file's path in the repository. */
  args?: string[];
  env?: Record<string, string>;
}

export interface CodingPage {
  editor: DomEditor;
  repository: TestRepository;
  /** It is called "scripted", and is the one that the dialog proposes. */
  agent: ScriptedAgent;
}

/** Adds `coding`, which starts the command with no model in a new repository, and opens the page that it serves. */
export const test = base.extend<{ coding(options?: CodingOptions): Promise<CodingPage> }>({
  async coding({ workspace, visit }, use) {
    await use(async ({ files, script, args, env } = {}) => {
      const repository = new TestRepository(files, `${workspace.dir}/shop`);
      const agent = new ScriptedAgent(workspace.home, script);
      workspace.cwd = repository.root;
      return { editor: await visit((await workspace.serve(env, args)).url), repository, agent };
    });
  },
});

/** Presses the button of the open dialog that allows work in a repository, once it takes a press. */
export async function allow(editor: DomEditor, button = "Allow and run"): Promise<void> {
  const isReady = () => editor.button(button).elements()[0]?.matches("[aria-disabled=false]:not([disabled])");
  await expect.poll(() => editor.page.skip(250).then(isReady)).toBe(true);
  await editor.button(button).click();
}

/** Imports a coding plan and runs it, with the dialog's values as they are proposed. */
export async function runCoding(editor: DomEditor, plan: object): Promise<void> {
  await editor.import(plan);
  await editor.button("Approve and run").click();
  await allow(editor);
}
