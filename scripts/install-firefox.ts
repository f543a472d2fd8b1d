import { canInstallFromDebian, installFromDebian } from "./browser-install";
import { findFirefox } from "./firefox";

// The test tools can download a Firefox of their own, but these tests are for the one that users have.
if (!findFirefox() && canInstallFromDebian()) installFromDebian("Firefox", "firefox-esr");

if (!findFirefox()) {
  console.error("Firefox could not be installed. Install it, not as a snap, and set PLANVAS_FIREFOX to its path.");
  process.exit(1);
}
