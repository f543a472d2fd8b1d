import { layered } from "../src/testing/build-plan";
import type { EditorPage } from "../src/testing/editor-page";
import { makeChanges } from "../src/testing/long-history";
import { median } from "./percentile";
import { type Figure, type Rig, ratio } from "./rig";

const CHANGES = 10_000;
/** The most changes that can follow the last snapshot, which is the worst case for opening. */
const SINCE_SNAPSHOT = 198;
const ROUNDS = 15;

const DROP_SNAPSHOTS = `new Promise((resolve) => {
  indexedDB.open("planvas").onsuccess = ({ target: { result } }) => {
    result.transaction("snapshots", "readwrite").objectStore("snapshots").clear().onsuccess = () => resolve();
    result.close();
  };
})`;

/** Opens the same plan with and without its history, alternately, from the library. */
export async function longHistory({ openEditor }: Rig): Promise<Figure[]> {
  const editor = await openEditor();
  const { page } = editor;
  const plan = layered(5, 4);
  await editor.import(plan);
  await makeChanges(page, plan, { after: 1, count: CHANGES });
  await makeChanges(page, plan, { after: 1 + CHANGES, count: SINCE_SNAPSHOT });
  const long = page.url();
  const result = await editor.export();
  await editor.goToLibrary();
  await editor.import(result);
  const none = page.url();

  const timeBoth = async () => {
    // Opening one closes the other, so each is read from storage every time.
    const times = { long: [] as number[], none: [] as number[] };
    for (let round = 0; round < ROUNDS; round++) {
      times.long.push(await timeOpening(editor, long));
      times.none.push(await timeOpening(editor, none));
    }
    return [median(times.long), median(times.none)] as const;
  };
  const [withHistory, without] = await timeBoth();
  // As a control, check that the measurement detects a replay of the whole journal.
  await page.evaluate(DROP_SNAPSHOTS);
  const [replayed, unreplayed] = await timeBoth();

  await timeOpening(editor, long);
  await editor.button("More").click();
  const listing = await editor.timeClick(
    page.getByRole("menuitem", { name: "Version history" }),
    "ol[aria-label=Versions] li",
  );
  await page.getByRole("button", { name: `Version ${1 + CHANGES + SINCE_SNAPSHOT}` }).waitFor();
  return [
    ratio("Opening a plan with 10,000 changes ÷ with none", withHistory / without, 2),
    { measure: "The same two openings", value: `${withHistory.toFixed(0)} ms, ${without.toFixed(0)} ms` },
    { measure: "The same ratio with its snapshot deleted", value: (replayed / unreplayed).toFixed(3) },
    { measure: "Listing its 10,000 versions", value: `${listing.toFixed(0)} ms` },
  ];
}

/** By the page's own clock, from following the link until a card is in the page. Its scripts are already loaded. */
async function timeOpening(editor: EditorPage, url: string): Promise<number> {
  await editor.goToLibrary();
  await editor.field("Goal").waitFor();
  await editor.page.waitForTimeout(200);
  return editor.page.evaluate(`new Promise((resolve) => {
    const start = performance.now();
    new MutationObserver((_, observer) => {
      if (!document.querySelector("[data-subtask-id]")) return;
      observer.disconnect();
      resolve(performance.now() - start);
    }).observe(document.body, { childList: true, subtree: true });
    location.hash = ${JSON.stringify(new URL(url).hash)};
  })`);
}
