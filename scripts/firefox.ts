import { firstInstalled, onPath } from "./browser-install";

/** Puppeteer's profile turns off most of this already. No name resolves, so whatever is left cannot leave. */
export const NO_BACKGROUND_TRAFFIC = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.prefetch-next": false,
  "dom.push.connection.enabled": false,
  "browser.region.update.enabled": false,
  "browser.region.network.url": "",
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "app.normandy.enabled": false,
  "app.update.auto": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "toolkit.telemetry.unified": false,
  "toolkit.telemetry.server": "",
  "datareporting.healthreport.uploadEnabled": false,
};

/** The one named, or else an ordinary install. */
export function findFirefox(): string | undefined {
  const paths = [...["firefox-esr", "firefox"].flatMap(onPath), "/Applications/Firefox.app/Contents/MacOS/firefox"];
  return process.env.PLANVAS_FIREFOX || firstInstalled(paths);
}
