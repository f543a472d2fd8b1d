import { plan } from "../src/testing/build-plan";
import { type Figure, type Rig, ratio } from "./rig";

const REPLY_MS = 4000;

/** Seven subtasks with every field that the planner asks for, in the order that it asks. */
const REPLY = JSON.stringify({
  name: "A plan of seven subtasks",
  subtasks: plan("a>b>e>g a>c>e a>d>f>g").subtasks.map(({ id, name, dependsOn }) => ({
    id,
    name,
    dependsOn,
    description: "One sentence that says what this subtask does and what it yields.",
    expectedOutcome: "A way to tell that it is done.",
    complexity: "medium",
    group: [],
    tools: [],
    produces: [`notes-${id}`],
    consumes: [],
    inScope: [],
    outOfScope: [],
    mustInclude: [],
    persona: "",
  })),
  complexityScore: 0.5,
  summary: "The approach, in one sentence.",
  assumptions: ["One thing that was assumed"],
});

/** From the click on Generate plan until a card is in the page, so the wait for the request counts too. */
export async function firstCard({ model, openEditor }: Rig): Promise<Figure> {
  model.on("plan", { text: REPLY, ms: REPLY_MS, pieces: 400 });
  const editor = await openEditor();
  await editor.field("Goal").fill("Reach the goal");
  const ms = await editor.timeClick("Generate plan", "[data-subtask-id]");
  return ratio("First card ÷ the planner's reply", ms / REPLY_MS, 0.25);
}
