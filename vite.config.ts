import { availableParallelism } from "node:os";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defaultExclude, defineConfig } from "vitest/config";
import { withContentPolicy, withoutEval } from "./scripts/build/content-policy.ts";
import { declarations } from "./scripts/build/declarations.ts";
import { LICENCES, unlistedLicences, workerLicences } from "./scripts/build/licences.ts";
import { pdfJsForText } from "./scripts/build/pdfjs-for-text.ts";
import { pdfJsWorkerPatches } from "./scripts/build/pdfjs-worker-patches.ts";
import { preloadApp } from "./scripts/build/preload-app.ts";
import { shippedBuildsInTests } from "./scripts/build/shipped-builds.ts";
import { withoutDom } from "./scripts/build/without-dom.ts";
import { withoutSignalHooks } from "./scripts/build/without-signal-hooks.ts";

/** Tests leave much garbage, and a heap that starts large is collected less often. */
const LARGE_HEAP = ["--min-semi-space-size=64", "--max-semi-space-size=64", "--initial-old-space-size=500"];

/** Tests of the real editor with no browser. */
const DOM_TESTS = "src/**/*.dom.test.ts";

// One build makes the page, the command and the entry. All are bundled whole, so the package has no dependencies.
export default defineConfig({
  base: "./",
  plugins: [
    react(),
    tailwindcss(),
    declarations(),
    unlistedLicences(),
    pdfJsForText(),
    pdfJsWorkerPatches(),
    withoutSignalHooks(),
    preloadApp(),
    withContentPolicy(),
    withoutEval(),
    shippedBuildsInTests(),
  ],
  build: { license: { fileName: LICENCES } },
  worker: { format: "es", plugins: () => [withoutDom(), withoutEval(), pdfJsWorkerPatches(), workerLicences()] },
  builder: {},
  environments: {
    client: {
      build: {
        outDir: "dist",
        // The largest are the PDF reader's, which are fetched only to read one.
        chunkSizeWarningLimit: 1700,
        // React Flow carries a directive for React's compiler, which has already run on it.
        rolldownOptions: { checks: { moduleLevelDirective: false } },
      },
    },
    ssr: {
      resolve: process.env.VITEST ? {} : { noExternal: true, mainFields: ["module", "main"] },
      build: {
        outDir: "dist-cli",
        copyPublicDir: false,
        target: "node20",
        // Flat, so that every chunk finds the page at "../dist".
        assetsDir: "",
        // Node starts sooner without the libraries' comments. Names stay, for stack traces.
        rolldownOptions: {
          input: ["src/cli/planvas.ts", "src/api/index.ts", "src/node/built-in/engine-process.ts"],
          // Otherwise an entry may also export what its sibling chunks need from it.
          preserveEntrySignatures: "exports-only",
          output: { comments: { legal: true, jsdoc: false, annotation: false } },
        },
      },
    },
  },
  test: {
    testTimeout: 30_000,
    // One more than there are cores, so that no core idles while a test waits for a timer or a child process.
    maxWorkers: availableParallelism() + 1,
    // Most files take longer to import the product than to test it, so a worker keeps its modules between files.
    // A test must therefore undo what it changes, and use `vi.spyOn`: `vi.mock` misses a module that is already loaded.
    isolate: false,
    // Vitest empties style sheets, but a saved page holds these as text.
    css: { include: /\?raw$/ },
    // No test uses TLS, and parsing extra certificates can triple the start-up time of each Node that a test spawns.
    env: { NODE_EXTRA_CA_CERTS: "" },
    projects: [
      {
        extends: true,
        test: {
          name: "node",
          include: ["{src,bench,scripts}/**/*.test.ts"],
          exclude: [...defaultExclude, DOM_TESTS],
          execArgv: ["--single-threaded-gc", ...LARGE_HEAP],
        },
      },
      {
        extends: true,
        test: {
          name: "dom",
          include: [DOM_TESTS],
          globalSetup: "src/testing/dom/build-app.ts",
          // A page is gone before optimising its code pays off. These flags save a third of the CPU time.
          execArgv: ["--no-opt", "--no-flush-bytecode", "--single-threaded-gc", ...LARGE_HEAP],
          testTimeout: 60_000,
          expect: { poll: { timeout: 15_000, interval: 10 } },
        },
      },
    ],
  },
});
