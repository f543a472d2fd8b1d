import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { WebSocketServer } from "ws";
import { EditorPage } from "../src/testing/editor-page";
import { NotebookClient } from "../src/testing/notebook-client";
import { median } from "./percentile";
import { type Figure, type Rig, ratio, stopRecordingTraffic } from "./rig";

const SUBTASKS = 30;
const REST_MS = 120;
const FRAME_MS = 1000 / 60;
const GOLDEN = (Math.sqrt(5) - 1) / 2;
const BARE_PAGE = `<!doctype html><p>Ready</p><script>
  const line = document.querySelector("p");
  new WebSocket("ws://" + location.host).onmessage = ({ data }) => (line.textContent = line.dataset.message = data);
</script>`;

/**
 * Times an MCP call until its card is painted. The baseline is a WebSocket message until its text is painted on an
 * empty page. The two alternate, so that both run under the same load.
 */
export async function agentLatency({ workspace, newPage }: Rig): Promise<Figure[]> {
  const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(BARE_PAGE));
  const sockets = new WebSocketServer({ server });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const editor = new EditorPage(await newPage());
  // Use a separate window: a background tab gets one frame a second, which would make the baseline too slow.
  const bare = await editor.page.context().browser()?.newPage({ viewport: editor.page.viewportSize() });
  if (!bare) throw new Error("The browser has gone.");
  const agent = await NotebookClient.start(workspace);
  try {
    const connected = once(sockets, "connection");
    await bare.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    const [socket] = await connected;

    await editor.page.goto(agent.url);
    await agent.create("A plan", ...Array.from({ length: SUBTASKS }, (_, index) => `Step ${index}`));
    await editor.button("Approve").click();
    await agent.call("wait_for_approval");
    await Promise.all([editor.page, bare].map(stopRecordingTraffic));

    const [calls, messages]: [number[], number[]] = [[], []];
    for (let round = 0; round < 2 * SUBTASKS; round++) {
      const subtask_idx = Math.floor(round / 2);
      const [state, tool, args] =
        round % 2 === 0
          ? ["IN_PROGRESS", "update_subtask_state", { state: "in_progress" }]
          : ["DONE", "finish_subtask", { subtask_outcome: "It went as planned." }];
      const card = `[data-subtask-id="step-${subtask_idx}"][data-state="${state}"]`;
      // Spread the calls evenly over a frame, or the wait for the next frame would always be the same.
      const rest = REST_MS + ((round * GOLDEN) % 1) * FRAME_MS;
      calls.push(
        await timeToFrame(editor.page, card, rest, async () => {
          const { text, isError } = await agent.call(tool, { subtask_idx, ...args });
          if (isError) throw new Error(text);
        }),
      );
      messages.push(await timeToFrame(bare, `[data-message="${round}"]`, rest, () => socket.send(`${round}`)));
    }

    const [call, message] = [median(calls), median(messages)];
    if (message > REST_MS) throw new Error(`A bare message took ${message} ms, so that page is being held back.`);
    return [
      { measure: `An agent's call to a frame, ${SUBTASKS} cards`, value: `${call.toFixed(1)} ms` },
      { measure: "A bare WebSocket message to a frame", value: `${message.toFixed(1)} ms` },
      ratio("An agent's call ÷ a bare message", call / message, 3),
    ];
  } finally {
    await agent.close();
    await bare.close();
    server.close();
  }
}

/** The milliseconds from `act` until the page has painted something that matches `selector`. */
async function timeToFrame(page: Page, selector: string, restMs: number, act: () => unknown): Promise<number> {
  await page.evaluate(`window.painted = new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (!document.querySelector(${JSON.stringify(selector)})) return;
      observer.disconnect();
      const stamp = () => resolve(performance.timeOrigin + performance.now());
      // A task that is posted during a frame runs once it is painted.
      requestAnimationFrame(() => scheduler.postTask(stamp, { priority: "user-blocking" }));
    }).observe(document.body, { attributes: true, childList: true, subtree: true });
  }); null`);
  await sleep(restMs);
  const start = performance.timeOrigin + performance.now();
  await act();
  // Polling sooner would add work to the page while it is being timed.
  await sleep(REST_MS);
  return (await page.evaluate<number>("painted")) - start;
}
