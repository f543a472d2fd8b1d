import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/chromium";

const executablePath = findChromium();
/** Names under .test lead to this computer and no others resolve, so a request that should not be made cannot leave. */
const LOOPBACK_ONLY = [
  "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  "--no-proxy-server",
];
/** A page is gone before optimising its code or collecting its garbage pays off. This saves a tenth of the CPU time. */
const SHORT_LIVED_PAGES =
  "--js-flags=--no-opt --no-maglev --single-threaded --min-semi-space-size=32 --initial-old-space-size=256";

export default defineConfig({
  testDir: "e2e",
  fullyParallel: true,
  // A test often waits for a frame, a process or a timer, and the extra workers use that time.
  workers: "150%",
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 15_000 },
  use: { viewport: { width: 1360, height: 800 }, launchOptions: { executablePath } },
  projects: [
    {
      name: "scripted",
      testIgnore: ["live.spec.ts", "agents/**", "workers/**", "e2e/firefox/**"],
      use: { reducedMotion: "reduce", launchOptions: { executablePath, args: [...LOOPBACK_ONLY, SHORT_LIVED_PAGES] } },
    },
    { name: "firefox", testDir: "e2e/firefox", timeout: 5 * 60_000, workers: 1 },
    // A small model on a CPU can take minutes over one reply.
    { name: "live", testMatch: "live.spec.ts", timeout: 60 * 60_000, workers: 1 },
    // A real agent takes half a gigabyte, and its first test installs it.
    {
      name: "agents",
      testDir: "e2e/agents",
      timeout: 10 * 60_000,
      expect: { timeout: 90_000 },
      workers: 1,
      use: { reducedMotion: "reduce", launchOptions: { executablePath, args: LOOPBACK_ONLY } },
    },
    // Each test has a Temporal server of its own, and most wait for it to give a silent worker up.
    {
      name: "workers",
      testDir: "e2e/workers",
      timeout: 4 * 60_000,
      expect: { timeout: 60_000 },
      use: { reducedMotion: "reduce", launchOptions: { executablePath, args: LOOPBACK_ONLY } },
    },
  ],
});
