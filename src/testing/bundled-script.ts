import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";

const LOCK_FILE = new URL("../../package-lock.json", import.meta.url);
const CACHE = new URL("../../node_modules/.cache/planvas-scripts/", import.meta.url);

/**
 * The path of `script` as one file, which starts in half the time. It is built again when the script or a package
 * changes, so the script must import only packages.
 */
export async function bundledScript(script: URL): Promise<string> {
  const source = fileURLToPath(script);
  const hash = createHash("sha256").update(readFileSync(source)).update(readFileSync(LOCK_FILE)).digest("hex");
  const file = fileURLToPath(new URL(`${hash.slice(0, 12)}-${basename(source, ".js")}.mjs`, CACHE));
  if (existsSync(file)) return file;

  const { build } = await import("vite");
  const built = await build({
    configFile: false,
    logLevel: "error",
    ssr: { noExternal: true },
    build: { ssr: source, write: false, rolldownOptions: { output: { codeSplitting: false, comments: false } } },
  });
  if (!("output" in built)) throw new Error(`${source} was not bundled.`);
  mkdirSync(dirname(file), { recursive: true });
  // Another process may be starting it.
  writeFileSync(`${file}.${process.pid}`, built.output[0].code);
  renameSync(`${file}.${process.pid}`, file);
  return file;
}
