import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import React from "react";
import { build, type Plugin } from "vite";
import type { TestProject } from "vitest/node";
import { withoutDom } from "../../../scripts/build/without-dom.ts";

declare module "vitest" {
  interface ProvidedContext {
    /** The folder with `app.js` and a script for each worker. */
    appDir: string;
  }
}

/** PDF.js and the style sheets only work in a real browser. */
const leaveOut: Plugin = {
  name: "leave-out",
  enforce: "pre",
  resolveId: { filter: { id: /^pdfjs-dist|\.css$/ }, handler: () => "\0nothing" },
  load: { filter: { id: /^\0nothing$/ }, handler: () => "export default undefined" },
};

/** React is CommonJS, so each of the hundreds of modules that import it would copy its exports at every load. */
const reactAsModule: Plugin = {
  name: "react-as-module",
  enforce: "pre",
  resolveId: {
    filter: { id: /^react$/ },
    handler: (_, importer, { kind }) => (kind === "require-call" || importer === "\0react" ? null : "\0react"),
  },
  load: {
    filter: { id: /^\0react$/ },
    handler: () => `import React from "react"; export default React; export const { ${Object.keys(React)} } = React;`,
  },
};

/**
 * Vitest's global setup. It bundles the app as one plain script, which a tab runs afresh at each load. Imported as
 * modules, the app would keep its stores from one test to the next, and could be neither reloaded nor opened twice.
 */
export default async function buildApp(project: TestProject): Promise<() => Promise<void>> {
  const outDir = await mkdtemp(join(tmpdir(), "planvas-app-"));
  const output = { format: "iife", entryFileNames: "[name].js" } as const;
  await build({
    configFile: false,
    logLevel: "error",
    publicDir: false,
    // Vitest's NODE_ENV would choose React's development build, which is several times slower.
    define: { "process.env.NODE_ENV": '"production"', "import.meta.url": "location.href" },
    plugins: [leaveOut, reactAsModule],
    oxc: { jsx: { development: false } },
    worker: { plugins: () => [withoutDom()], rolldownOptions: { output } },
    build: {
      outDir,
      minify: false,
      modulePreload: false,
      reportCompressedSize: false,
      rolldownOptions: { input: { app: "src/main.tsx" }, output },
    },
  });
  project.provide("appDir", outDir);
  return () => rm(outDir, { recursive: true });
}
