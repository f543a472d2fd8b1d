import { canInstallFromDebian, IS_ROOT, install, installFromDebian } from "./browser-install";
import { findChromium, HEADLESS_SHELL } from "./chromium";

if (canInstallFromDebian()) {
  if (!process.env.PLANVAS_CHROMIUM && !findChromium()?.endsWith(HEADLESS_SHELL))
    installFromDebian("Chromium", HEADLESS_SHELL);
} else if (!findChromium()) {
  install("Chromium", `npx playwright install --no-shell ${IS_ROOT ? "--with-deps " : ""}chromium`);
}

if (!findChromium()) {
  console.error("Chromium could not be installed. Install it or Chrome, and set PLANVAS_CHROMIUM to its path.");
  process.exit(1);
}
