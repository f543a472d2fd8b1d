// Runs the built command's modules from scratch each time, but compiles them only once. Node's own loader can do
// neither: it evaluates a module once, and compiles it again if it is imported under another name.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { basename, dirname, join } from "node:path";
import { compileFunction } from "node:vm";
import { ModuleRunner } from "vite/module-runner";

/** @type {Map<string, Function>} */
const compiled = new Map();

/**
 * A module as the body of a function. It is kept beside the build, so that the next build removes it.
 * @param {string} file
 */
async function functionBodyOf(file) {
  const kept = join(dirname(file), ".for-tests", basename(file));
  if (!existsSync(kept)) {
    const { moduleRunnerTransform } = await import("vite");
    const source = readFileSync(file, "utf8").replace(/^#!.*/, "");
    const { code = "" } = (await moduleRunnerTransform(source, null, file, source)) ?? {};
    mkdirSync(dirname(kept), { recursive: true });
    // Another process may be reading it.
    writeFileSync(`${kept}.${process.pid}`, code);
    renameSync(`${kept}.${process.pid}`, kept);
  }
  return readFileSync(kept, "utf8");
}

/**
 * Imports `entry` and the chunks beside it, with `globals` in place of Node's. Their names must be the same each time.
 * @param {string} entry
 * @param {Record<string, unknown>} globals
 */
export function importAfresh(entry, globals) {
  /** @param {string} url */
  const fetchModule = (url) => {
    const file = join(dirname(entry), basename(url));
    return { code: "// See runInlinedModule.", file, id: file, url: file, invalidate: false };
  };
  const runner = new ModuleRunner(
    {
      hmr: false,
      sourcemapInterceptor: false,
      transport: {
        async invoke(payload) {
          const { name, data } = /** @type {import("vite").CustomPayload} */ (payload).data;
          const builtins = [...builtinModules, /^node:/];
          return { result: name === "getBuiltins" ? builtins : fetchModule(data[0]) };
        },
      },
    },
    {
      runExternalModule: (name) => import(name),
      async runInlinedModule(context, _, { file }) {
        const scope = { ...context, ...globals };
        if (!compiled.has(file)) {
          const code = `"use strict"; return (async () => {${await functionBodyOf(file)}\n})();`;
          compiled.set(file, compileFunction(code, Object.keys(scope), { filename: file }));
        }
        await compiled.get(file)?.(...Object.values(scope));
      },
    },
  );
  return runner.import(entry);
}
