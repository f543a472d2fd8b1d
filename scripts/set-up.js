// Installs and builds whatever is missing or out of date. It runs before anything is installed,
// which is why it is plain JavaScript on Node alone.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { undoLinkToClone } from "./undo-link-to-clone.js";

const SOURCES = [
  "src",
  "local-model",
  "temporal-sdk",
  "public",
  "scripts/build",
  "index.html",
  "vite.config.ts",
  "package.json",
  "package-lock.json",
];
const BUILT = "dist-cli/.built-from";

const INSTALL_FLAGS = [
  // Otherwise npm would run `prepare`, which is this script, again.
  "--ignore-scripts",
  // npm passes its flags down through the environment. Override the ones that would skip the build tools.
  "--include=dev",
  "--include=optional",
  "--global=false",
  "--location=project",
  "--dry-run=false",
  "--no-audit",
  "--no-fund",
];

/** @param {string} path */
const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");

/** @param {string} path @returns {Record<string, { version?: string, optional?: boolean }>} */
const packagesIn = (path) => JSON.parse(read(path) || "{}").packages ?? {};

function isInstalled() {
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}

/** @param {string} path @returns {string[]} */
function filesAt(path) {
  if (!statSync(path).isDirectory()) return path.endsWith(".test.ts") ? [] : [path];
  return readdirSync(path).flatMap((name) => filesAt(join(path, name)));
}

function digestOfSources() {
  const hash = createHash("sha256");
  for (const file of SOURCES.flatMap(filesAt).sort()) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

/** @param {string} doing @param {string} command */
function run(doing, command) {
  console.error(`${doing}…`);
  // Through a shell, since npm is a batch file on Windows. Standard output is left to the command that follows.
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
  console.error(`Planvas needs Node 20.19, 22.12 or later, and this is ${process.version}.`);
  process.exit(1);
}

undoLinkToClone();

const digest = digestOfSources();
const isBuilt = read(BUILT) === digest && existsSync("dist/index.html");
// As `prepare`, install only when a build is needed, so that `--omit=dev` is respected in a built clone.
const needsTools = !isBuilt || !process.argv.includes("--build-only");
if (needsTools && !isInstalled()) {
  // A global install may pass this down. npm rejects it inside a project, and scripts are disabled here anyway.
  delete process.env.npm_config_allow_scripts;
  run("Installing packages", `npm ci ${INSTALL_FLAGS.join(" ")}`);
}
if (!isBuilt) {
  // Vite would ship React's development build if the caller's NODE_ENV asked for it.
  process.env.NODE_ENV = "production";
  run("Building Planvas", "npm run --silent build -- --logLevel warn");
  writeFileSync(BUILT, digest);
}
