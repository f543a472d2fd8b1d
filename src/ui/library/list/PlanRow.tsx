import { Bot, Copy, Ellipsis, Eye, Pencil, Square, Trash2 } from "lucide-react";
import { useId, useState } from "react";
import { useStore } from "zustand";
import { t, tc, translate } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { duplicatePlan, planStore, renamePlan, stopPlan } from "../../../browser/library";
import { libraryConnection } from "../../../browser/library-connection";
import type { PlanSummary } from "../../../library/plan-summary";
import { shownTitleOf } from "../../../plan/schema";
import { planLink } from "../../editor/route";
import { Button, IconButton } from "../../kit/Button";
import { isPlainEnter, isPlainEscape } from "../../kit/keys";
import { Menu } from "../../kit/Menu";
import { ProgressBar } from "../../kit/ProgressBar";
import { showError, showToast } from "../../kit/toast";
import { focusList, moveToBin } from "./bin-actions";
import { useHasEnded } from "./ended-reviews";
import { isNew, NOT_REVIEWED, RUNNING, statusOf } from "./plan-status";
import { useUnsavedWork } from "./queries";
import { formatShortTime } from "./short-time";

interface PlanRowProps {
  plan: PlanSummary;
  /** The subtask text that matched the search. */
  matchedText?: string;
}

export function PlanRow({ plan, matchedText }: PlanRowProps) {
  const { key, agent, problem, running, updatedAt } = plan;
  const offline = useStore(libraryConnection.state, ({ status }) => status === "lost");
  const unsaved = useUnsavedWork().some((work) => work.key === key);
  const [renaming, setRenaming] = useState(false);
  const titleId = useId();
  const hasEnded = useHasEnded(key, agent?.request);
  const status = hasEnded ? NOT_REVIEWED : statusOf(plan, offline);
  const [word, Icon, ink] = status;
  const title = shownTitleOf(plan);
  const detail = matchedText ? t("Found in {place}", { place: translate(matchedText) }) : detailOf(plan);
  const stop = async () => {
    await stopPlan(key);
    showToast({ text: t("Stopped {name}. Finished work is kept.", { name: quote(title) }) });
    focusList();
  };
  const edits = [
    // Wait for the menu to close, or it would take the focus back.
    { label: t("Rename"), icon: Pencil, onSelect: () => setTimeout(() => setRenaming(true)) },
    { label: t("Duplicate"), icon: Copy, onSelect: () => duplicatePlan(key).catch(showError) },
  ];
  const markSeen = {
    label: t("Mark as seen"),
    icon: Eye,
    onSelect: () => planStore.markSeen(key).then(focusList, showError),
  };

  return (
    <li className="relative flex min-h-14 items-center gap-4 py-1.5 pr-2 pl-4 transition-colors first:rounded-t-xl last:rounded-b-xl hover:bg-wash/60 max-sm:gap-3">
      <Icon className={`-mr-1 ${ink} ${status === RUNNING ? "animate-spin motion-reduce:animate-none" : ""}`} />
      <div className="min-w-0 flex-1">
        {renaming ? (
          <RenameField plan={plan} onDone={() => setRenaming(false)} />
        ) : (
          <>
            <a id={titleId} href={planLink(key)} className="block truncate font-medium after:absolute after:inset-0">
              {title}
            </a>
            <p className={`text-xs text-muted ${problem ? "wrap-anywhere" : "truncate"}`}>
              <span className={`font-medium ${ink}`}>{word}</span>
              {agent && (
                <>
                  {" · "}
                  <Bot className="mr-1 inline size-3.5 align-[-2px]" />
                  <bdi>{agent.name || t("An agent")}</bdi>
                </>
              )}
              {detail && detail !== title && (
                <>
                  {" · "}
                  <span>{detail}</span>
                </>
              )}
            </p>
          </>
        )}
      </div>
      {isNew(plan) && <span className={`${BADGE} bg-accent/12 text-accent-ink`}>{tc("badge", "New")}</span>}
      {unsaved && <span className={`${BADGE} bg-notice-wash text-notice`}>{t("Not saved")}</span>}
      {!problem && <ProgressBar {...plan} />}
      {running && !offline ? (
        <Button
          small
          icon={Square}
          aria-describedby={titleId}
          className="relative w-16"
          onClick={() => stop().catch(showError)}
        >
          {t("Stop")}
        </Button>
      ) : (
        <time dateTime={updatedAt} className="w-16 shrink-0 text-right text-xs text-muted max-sm:hidden">
          {formatShortTime(new Date(updatedAt))}
        </time>
      )}
      <Menu
        items={[
          ...(isNew(plan) ? [markSeen] : []),
          ...(agent || problem ? [] : edits),
          { label: t("Delete"), icon: Trash2, onSelect: () => moveToBin(plan) },
        ]}
      >
        <IconButton icon={Ellipsis} label={t("Actions for {name}", { name: title })} className="relative -ml-2" />
      </Menu>
    </li>
  );
}

const BADGE = "shrink-0 rounded px-1.5 py-px text-xs font-medium";

/** Why the plan is as it is, where its status does not say enough, and otherwise its goal. */
function detailOf({ problem, news, goal, follows }: PlanSummary): string {
  // A run of the file has the same name.
  if (follows && !problem) return [t("Follows a file"), goal].filter(Boolean).join(" · ");
  if (problem) return translate(problem);
  return news && ["needs-you", "failed", "unfinished"].includes(news.kind) ? translate(news.detail) : goal;
}

function RenameField({ plan, onDone }: { plan: PlanSummary; onDone(): void }) {
  return (
    <input
      aria-label={t("Plan title")}
      className="field"
      defaultValue={plan.name}
      // biome-ignore lint/a11y/noAutofocus: it appears because the user chose Rename.
      autoFocus
      onFocus={({ target }) => target.select()}
      onBlur={({ target }) => {
        const name = target.value.trim();
        if (name === "" || name === plan.name) onDone();
        else renamePlan(plan.key, name).then(onDone, showError);
      }}
      onKeyDown={(event) => {
        const cancelled = isPlainEscape(event);
        if (cancelled) event.currentTarget.value = plan.name;
        if (cancelled || isPlainEnter(event)) event.currentTarget.blur();
      }}
    />
  );
}
