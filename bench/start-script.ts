import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Figure, Rig } from "./rig";

const MAX_KB = 250;

/** The size of every script that an English page has requested, or has inline, by the time that the goal box appears. */
export async function startScript({ workspace, newPage }: Rig): Promise<Figure> {
  const page = await newPage();
  await page.addInitScript(`new MutationObserver(() => {
    if (document.querySelector('[aria-label="Goal"]')) window.usableAt ??= performance.now();
  }).observe(document, { childList: true, subtree: true })`);
  await page.goto((await workspace.serve()).url, { waitUntil: "networkidle" });
  const requests: { name: string; startTime: number }[] = await page.evaluate(
    `performance.getEntriesByType("resource").map(({ name, startTime }) => ({ name, startTime }))`,
  );
  const languages = readdirSync("src/locales").map((file) => basename(file, ".json"));
  const catalogue = requests.find(({ name }) => languages.some((tag) => name.includes(`/${tag}-`)));
  if (catalogue) throw new Error(`An English page fetched ${catalogue.name}.`);

  const usableAt: number = await page.evaluate("usableAt");
  const paths = requests.filter(({ startTime }) => startTime <= usableAt).map(({ name }) => new URL(name).pathname);
  const files = [...new Set(paths)]
    .filter((path) => path.endsWith(".js"))
    .map((path) => readFileSync(join("dist", path)));
  const inline = await page.locator("script:not([src])").allTextContents();
  const kB = [...files, ...inline].reduce((sum, script) => sum + gzipSync(script).length, 0) / 1000;
  const value = `${kB.toFixed(0)} kB`;
  return {
    measure: "Script before the start page is usable, gzipped",
    value,
    goal: `≤ ${MAX_KB} kB`,
    met: kB <= MAX_KB,
  };
}
