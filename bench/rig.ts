import type { Browser, Page } from "@playwright/test";
import { Workspace } from "../src/testing/command";
import { EditorPage } from "../src/testing/editor-page";
import { ModelServer } from "../src/testing/model-server";

export interface Figure {
  measure: string;
  value: string;
  /** Absent for a baseline figure. */
  goal?: string;
  met?: boolean;
}

export function ratio(measure: string, value: number, max: number): Figure {
  return { measure, value: value.toFixed(3), goal: `≤ ${max}`, met: value <= max };
}

export interface Rig {
  model: ModelServer;
  workspace: Workspace;
  newPage(): Promise<Page>;
  /** The built page behind the local server, in a new browser profile. */
  openEditor(slots?: number, env?: Record<string, string>): Promise<EditorPage>;
}

/**
 * Playwright has the browser send it a copy of every WebSocket message, which takes a tenth of a run's CPU time. No user
 * pays that. Only Playwright's own session can turn it off, and that has no public API.
 */
export async function stopRecordingTraffic(page: Page): Promise<void> {
  const inner = Reflect.get(page, "_connection").toImpl(page);
  await inner.delegate._mainFrameSession._client.send("Network.disable");
}

export async function withRig<Result>(browser: Browser, measure: (rig: Rig) => Promise<Result>): Promise<Result> {
  const model = await ModelServer.start();
  const workspace = new Workspace();
  const context = await browser.newContext({ viewport: { width: 1360, height: 800 } });
  const openEditor = async (slots?: number, env = model.env) => {
    const editor = new EditorPage(await context.newPage());
    await editor.page.goto((await workspace.serve(env)).url, { waitUntil: "networkidle" });
    if (slots) await editor.setSlots(slots);
    await stopRecordingTraffic(editor.page);
    return editor;
  };
  try {
    return await measure({ model, workspace, newPage: () => context.newPage(), openEditor });
  } finally {
    await context.close();
    await workspace.close();
    model.close();
  }
}
