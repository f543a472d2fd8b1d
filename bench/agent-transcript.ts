import { join } from "node:path";
import { plan } from "../src/testing/build-plan";
import { storeAllowedPlan } from "../src/testing/coding-library";
import { TestRepository } from "../src/testing/git-repository";
import { ScriptedAgent, type Step } from "../src/testing/scripted-agents";
import { stall, workOf } from "./main-thread";
import type { Figure, Rig } from "./rig";

const UPDATES = 10_000;
const MAX_STALL_MS = 100;
const END = "This is the end.";

/** Ten updates in 20 ms: a thought, a message in four pieces, two tool calls of two updates each, and a to-do list. */
function round(index: number): Step[] {
  const entries = [1, 2, 3, 4, 5].map((number) => ({
    content: `Fix the part numbered ${number}`,
    priority: "medium" as const,
    status: number <= index % 6 ? ("completed" as const) : ("pending" as const),
  }));
  return [
    { think: `The failure in round ${index} comes from the parser. `.repeat(8) },
    ...[
      `## Round ${index}\n\n`,
      "I changed `parse` so that it:\n\n",
      "- keeps **comments**\n",
      "- reports the line\n",
    ].map((say) => ({ say })),
    { tool: { title: `Read src/part-${index}.ts`, kind: "read", output: "export const answer = 42;\n".repeat(40) } },
    { tool: { title: "npm test", kind: "execute", output: "ok 1 - it parses\n".repeat(60) } },
    { update: { sessionUpdate: "plan", entries }, wait: 20 },
  ];
}

export async function agentTranscript({ workspace, openEditor }: Rig): Promise<Figure[]> {
  const repository = new TestRepository(undefined, join(workspace.dir, "repository"));
  const rounds = Array.from({ length: UPDATES / 10 }, (_, index) => round(index)).flat();
  const turn: Step[] = [{ say: "Ready.", waitFor: "start" }, ...rounds, { say: END, hang: true }];
  const agent = new ScriptedAgent(workspace.home, { cards: { "*": [turn] } });
  await storeAllowedPlan(
    workspace.home,
    "bench",
    plan("a", { a: { assignee: "agent", agent: agent.name } }),
    repository.root,
  );

  const editor = await openEditor();
  const { page } = editor;
  // A locator's own searches would count as the page's work.
  const untilShown = async (text: string) => {
    const isShown = `(() => {
      const box = document.querySelector('[aria-label="Transcript"]');
      return box?.textContent.endsWith("${text}") && box.scrollHeight - box.scrollTop - box.clientHeight < 2;
    })()`;
    for (const end = Date.now() + 180_000; !(await page.evaluate(isShown)); await page.waitForTimeout(250))
      if (Date.now() > end) throw new Error(`The transcript never came to “${text}”.`);
    await page.waitForTimeout(500);
  };
  await page.getByRole("link", { name: "Test plan" }).first().click();
  await editor.select("a");
  await page.keyboard.press("r");
  await untilShown("Ready.");
  const streaming = await workOf(page, () => {
    agent.release("start");
    return untilShown(END);
  });

  await page.reload({ waitUntil: "networkidle" });
  const { x, y } = await editor.centreOf("a");
  const opening = await workOf(page, () => page.mouse.click(x, y).then(() => untilShown(END)));
  await editor.button("Stop").click();
  const updates = `${UPDATES.toLocaleString("en")} updates`;
  return [
    stall(`an agent streams ${updates}`, streaming, MAX_STALL_MS),
    stall(`a transcript of ${updates} opens`, opening, MAX_STALL_MS),
  ];
}
