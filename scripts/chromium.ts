import { chromium } from "@playwright/test";
import { firstInstalled, onPath } from "./browser-install";

/** Chromium without its user interface. It needs about a third less processor time for each test. */
export const HEADLESS_SHELL = "chromium-headless-shell";

/** The browser for tests, benchmarks and the recording: the one named, or else the lightest that is installed. */
export function findChromium(): string | undefined {
  if (process.env.PLANVAS_CHROMIUM) return process.env.PLANVAS_CHROMIUM;
  const paths = [
    ...onPath(HEADLESS_SHELL),
    chromium.executablePath(),
    ...["chromium", "google-chrome"].flatMap(onPath),
  ];
  return firstInstalled(paths);
}

export function launchChromium() {
  return chromium.launch({ executablePath: findChromium() });
}
