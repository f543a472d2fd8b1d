import type { Page } from "@playwright/test";
import type { WholePlan } from "../src/library/plan-store";
import { summaryOf } from "../src/library/plan-summary";
import { Home } from "../src/node/home";
import { FileStore } from "../src/node/library/file-store";
import { plan } from "../src/testing/build-plan";
import { Workspace } from "../src/testing/command";
import { StaticHost } from "../src/testing/static-host";
import { TestEditor } from "../src/testing/test-editor";
import { median } from "./percentile";
import { type Figure, type Rig, ratio } from "./rig";

const SIZES = [100, 1000] as const;
const ROUNDS = 9;
const SUBTASKS = [..."abcdefg"];
const WORDS_IN_OUTCOME = 400;
const VOCABULARY = 50_000;
const ROW = "[aria-label='Plan list'] li";
const SEARCH_BOX = "[aria-label='Search plans']";

/** One library in a page. Each is on an origin of its own. */
interface Library {
  size: number;
  page: Page;
  url: string;
}

/** The start page and search on finished plans: in files behind the command, and in IndexedDB on a static host. */
export async function librarySize({ newPage }: Rig): Promise<Figure[]> {
  const plans: WholePlan[] = [];
  while (plans.length < SIZES[1]) plans.push(await finishedPlan(plans.length));
  const open = async (size: number, url: string): Promise<Library> => {
    const page = await newPage();
    page.setDefaultTimeout(120_000);
    await page.addInitScript(`window.listed = (${untilPainted})(() => document.querySelector("${ROW}"))`);
    await page.goto(url);
    return { size, page, url: url.replace(/#.*/, "") };
  };
  return [...(await served(plans, open)), ...(await hosted(plans, open))];
}

type Open = (size: number, url: string) => Promise<Library>;

async function served(plans: readonly WholePlan[], open: Open): Promise<Figure[]> {
  const workspaces = SIZES.map((size) => ({ size, workspace: new Workspace() }));
  /** Starts each command, visits it, and stops it as Ctrl-C does. */
  const withCommands = async <Result>(visit: (libraries: Library[]) => Promise<Result>) => {
    const [libraries, stops]: [Library[], (() => Promise<unknown>)[]] = [[], []];
    for (const { size, workspace } of workspaces) {
      const { url, child, ended } = await workspace.serve();
      libraries.push(await open(size, url));
      await libraries.at(-1)?.page.evaluate("listed");
      stops.push(() => {
        child.kill("SIGINT");
        return ended;
      });
    }
    const result = await visit(libraries);
    await Promise.all(libraries.map(({ page }) => page.close()));
    await Promise.all(stops.map((stop) => stop()));
    return result;
  };
  const firstVisit = async (when: string, libraries: Library[]) => [
    compare(`Served, ${when}: first start page`, await inTurn(libraries, 1, ({ page }) => page.evaluate("listed"))),
    compare(`Served, ${when}: first search`, await inTurn(libraries, 1, searchForOne)),
  ];
  try {
    for (const { size, workspace } of workspaces)
      await new FileStore(new Home(workspace.home)).add(plans.slice(0, size));
    const uncached = await withCommands((libraries) => firstVisit("no cache", libraries));
    return await withCommands(async (libraries) => {
      const restarted = await firstVisit("restarted", libraries);
      return [...(await inDailyUse("Served", libraries)), ...restarted, ...uncached];
    });
  } finally {
    await Promise.all(workspaces.map(({ workspace }) => workspace.close()));
  }
}

async function hosted(plans: readonly WholePlan[], open: Open): Promise<Figure[]> {
  const hosts = await Promise.all(SIZES.map(async (size) => ({ size, host: await StaticHost.start() })));
  try {
    const libraries: Library[] = [];
    for (const { size, host } of hosts) {
      const library = await open(size, host.publish("/"));
      await library.page.getByText("Plans save themselves").waitFor();
      for (let from = 0; from < size; from += 50) await storeInBrowser(library.page, plans.slice(from, from + 50));
      await load(library);
      libraries.push(library);
    }
    const uncached = compare("Static host, no cache: first search", await inTurn(libraries, 1, searchForOne));
    const reloaded = await inTurn(libraries, 3, (library, round) =>
      load(library).then(() => searchForOne(library, round)),
    );
    return [
      ...(await inDailyUse("Static host", libraries)),
      compare("Static host, reloaded: first search", reloaded),
      uncached,
    ];
  } finally {
    for (const { host } of hosts) host.close();
  }
}

async function inDailyUse(where: string, libraries: Library[]): Promise<Figure[]> {
  const loads = await inTurn(libraries, ROUNDS, load);
  await inTurn(libraries, 1, searchForOne);
  const [one, all] = [await inTurn(libraries, ROUNDS, searchForOne), await inTurn(libraries, ROUNDS, searchForAll)];
  return [
    compare(`${where}: start page`, loads, 2),
    compare(`${where}: search that finds one plan`, one, 2),
    compare(`${where}: search that finds every plan`, all, 2),
  ];
}

function compare(what: string, [small = Number.NaN, large = Number.NaN]: number[], goal?: number): Figure {
  const measure = `${what}, 1,000 plans ÷ 100 (${large.toFixed(0)} and ${small.toFixed(0)} ms)`;
  return goal ? ratio(measure, large / small, goal) : { measure, value: (large / small).toFixed(3) };
}

/** Each library's median. They take turns, so that a busy spell of the machine falls on both. */
async function inTurn(
  libraries: Library[],
  rounds: number,
  time: (library: Library, round: number) => Promise<number>,
) {
  const times = libraries.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, library] of libraries.entries()) times[index]?.push(await time(library, round));
  }
  return times.map(median);
}

/** From the start of the navigation until the list is painted. */
async function load({ page, url }: Library): Promise<number> {
  await page.goto("about:blank");
  await page.goto(url);
  return page.evaluate("listed");
}

const searchForOne = ({ page }: Library, round: number) => search(page, `needle${round}x`, 1);
const searchForAll = ({ page, size }: Library, round: number) => search(page, `common${round}x`, size);

/** From the input event until the matches are counted, and the first is painted with its excerpt. */
async function search(page: Page, word: string, matches: number): Promise<number> {
  const type = (text: string) => `{
    const box = document.querySelector("${SEARCH_BOX}");
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(box, "${text}");
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }`;
  await page.evaluate(type(""));
  await page.waitForTimeout(200);
  return page.evaluate(`(async () => {
    const start = performance.now();
    ${type(word)}
    const says = (selector, start) => [...document.querySelectorAll(selector)].some((it) => start.test(it.textContent));
    return (await (${untilPainted})(() => says("[role=status]", /^${matches} of/) && says("${ROW}", /Found in .*${word}/))) - start;
  })()`);
}

/** Runs in the page, and resolves to the time at which a frame that meets the condition was painted. */
const untilPainted = `(isShown) => new Promise((resolve) => {
  const look = () => {
    if (!isShown()) return requestAnimationFrame(look);
    scheduler.postTask(() => resolve(performance.now()), { priority: "user-blocking" });
  };
  requestAnimationFrame(look);
})`;

function storeInBrowser(page: Page, plans: readonly WholePlan[]): Promise<void> {
  const rows = plans.map(({ key, history, state }) => [summaryOf(key, state, history.length, history.at(-1)), history]);
  return page.evaluate(`new Promise((resolve) => {
    indexedDB.open("planvas").onsuccess = ({ target: { result } }) => {
      const tx = result.transaction(["plans", "entries"], "readwrite");
      for (const [summary, history] of JSON.parse(${JSON.stringify(JSON.stringify(rows))})) {
        tx.objectStore("plans").add(summary);
        history.forEach((entry, index) => tx.objectStore("entries").add(entry, [summary.key, index]));
      }
      tx.oncomplete = () => resolve();
      result.close();
    };
  })`);
}

/** A plan that the real engine has run. Its last outcome has one word of its own, and some that every plan has. */
async function finishedPlan(index: number): Promise<WholePlan> {
  const drawing = "a>b a>c a>d b>e c>e d>f e>g f>g";
  const editor = await TestEditor.open({ ...plan(drawing), name: `Plan ${index}`, description: prose(30, index) });
  const common = Array.from({ length: ROUNDS }, (_, round) => `common${round}x`).join(" ");
  for (const [at, id] of SUBTASKS.entries()) {
    const ending = id === "g" ? ` needle${index}x ${common}` : "";
    editor.model.on(id, prose(WORDS_IN_OUTCOME, index * SUBTASKS.length + at) + ending);
  }
  await editor.approveAndRun();
  const { live } = editor;
  return { key: `plan-${index}`, history: await live.entries(), state: live.state, inBin: false };
}

/** Made-up words with the frequencies of real ones: the nth most common is about 1/n as frequent as the first. */
function prose(length: number, seed: number): string {
  let state = seed + 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const spell = (rank: number) =>
    [...String(rank)].map((digit) => ["e", "ta", "on", "i", "re", "s", "al", "co", "mu", "nd"][Number(digit)]).join("");
  return Array.from({ length }, () => spell(Math.floor(VOCABULARY ** random()))).join(" ");
}
