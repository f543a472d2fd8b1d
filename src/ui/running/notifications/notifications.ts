import { Bell } from "lucide-react";
import pLimit from "p-limit";
import { create } from "zustand";
import { t, translate } from "../../../base/i18n";
import { memo } from "../../../base/memo";
import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { excerpt, messageOf } from "../../../base/text";
import { isServedLocally } from "../../../browser/local-server";
import { withLock } from "../../../browser/locks";
import { preferences } from "../../../browser/preferences";
import { isRunning } from "../../../engine/journal/state";
import { type News, newsOf } from "../../../insights/run-news";
import { shownTitleOf } from "../../../plan/schema";
import type { Command } from "../../editor/command";
import type { Editor } from "../../editor/editor";
import { navigate, planLink } from "../../editor/route";
import { showError, showToast } from "../../kit/toast";

const KEY = "planvas.notify";
/** How long a background tab leaves for the tab that runs or shows the plan to claim its news. */
const CLAIM_WAIT_MS = 300;
/** Long enough for every other tab to have given up. */
const CLAIM_HELD_MS = 5000;

const isSupported = () => "Notification" in window && isSecureContext;
const readSetting = () => ({
  on: isSupported() && Notification.permission === "granted" && preferences.get(KEY) === "on",
});

/** Whether the user has turned notifications on and the browser allows them. Applies to every plan. */
const useNotificationSetting = create(readSetting);

// Another tab, or the browser's own settings, may have changed the preference or the permission.
for (const type of ["storage", "focus"]) addEventListener(type, () => useNotificationSetting.setState(readSetting()));

function saveSetting(on: boolean): void {
  preferences.set(KEY, on ? "on" : "off");
  useNotificationSetting.setState({ on });
}

// Turning notifications on waits for the browser's permission. The queue stops that from overriding a later click.
const queue = pLimit(1);

function setNotifications(on: boolean): Promise<void> {
  return queue(() => apply(on));
}

async function apply(on: boolean): Promise<void> {
  if (!on) {
    saveSetting(false);
    return showToast({ text: t("Notifications are off.") });
  }
  if (!isSupported()) {
    throw new Refusal(
      msg(
        "This browser offers no notifications here. They need HTTPS or localhost. The tab's title still shows how a run is going.",
      ),
    );
  }
  const permission = await Notification.requestPermission();
  if (permission === "denied") {
    throw new Refusal(
      msg(
        "This browser blocks notifications from Planvas. Allow them in its site settings. The tab's title still shows how a run is going.",
      ),
    );
  }
  if (permission !== "granted") throw new Refusal(msg("Notifications stay off, since permission was not given."));
  saveSetting(true);
  showToast({
    text: t(
      "You will be notified when a run ends or needs you while you are elsewhere. Notifications come from this tab, so keep it open.",
    ),
  });
}

/** Never unsubscribes, because an editor's run continues while another plan is on screen. */
export const watchForNews = memo((editor: Editor) => {
  let known = newsOf(editor.live.state);
  let wasRunning = isRunning(editor.live.state);
  editor.live.subscribe((state) => {
    const before = new Set(known.map(({ key }) => key));
    const isOfRun = wasRunning || isRunning(state);
    known = newsOf(state);
    wasRunning = isRunning(state);
    const fresh = known.find(({ key }) => !before.has(key));
    if (fresh && isOfRun && readSetting().on) announce(editor, fresh);
  });
});

/** Every tab with this plan gets the same news. If one of them runs the plan, that one notifies, and otherwise the first. */
function announce(editor: Editor, news: News): void {
  const { runsInThisTab } = editor;
  const isSeen = isInForeground(editor);
  if (runsInThisTab && !isSeen) notify(editor, news);
  if (!isServedLocally()) return;
  const isDealtWith = runsInThisTab || isSeen;
  const claim = async () => {
    if (!isDealtWith) notify(editor, news);
    await new Promise((resolve) => setTimeout(resolve, CLAIM_HELD_MS));
  };
  const tryToClaim = () =>
    withLock(`planvas-news:${editor.key}:${news.key}`, claim, AbortSignal.timeout(CLAIM_WAIT_MS)).catch(() => {});
  if (isDealtWith) void tryToClaim();
  else setTimeout(tryToClaim, CLAIM_WAIT_MS);
}

function isInForeground({ key }: Editor): boolean {
  return !document.hidden && document.hasFocus() && location.hash === planLink(key);
}

function notify({ key, plan }: Editor, { headline, detail }: News): void {
  try {
    const title = `${translate(headline)} · ${excerpt(shownTitleOf(plan), 80)}`;
    const notification = new Notification(title, { body: excerpt(translate(detail), 240) });
    notification.onclick = () => {
      focus();
      navigate(planLink(key));
      notification.close();
    };
  } catch (error) {
    // Some phones grant the permission and then throw here. That must not break the run.
    saveSetting(false);
    showError(
      msg("This browser could not show a notification ({cause}). The tab's title still shows how a run is going.", {
        cause: messageOf(error),
      }),
    );
  }
}

export const NOTIFICATION_COMMANDS = {
  notify: {
    label: t("Notify me when a run ends or needs me"),
    icon: Bell,
    section: "Run",
    aliases: t("notifications"),
    isOn: () => useNotificationSetting.getState().on,
    run: () => setNotifications(!useNotificationSetting.getState().on),
  },
} satisfies Record<string, Command>;
