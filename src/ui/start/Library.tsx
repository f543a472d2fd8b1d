import { useQuery } from "@tanstack/react-query";
import { Circle, CircleCheck, CircleDashed, CircleSlash, Copy, Ellipsis, Pencil, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import type { PlanSummary } from "../../browser/database";
import {
  deletePlan,
  duplicatePlan,
  listPlans,
  purgeDeletedPlans,
  renamePlan,
  restorePlan,
} from "../../browser/library";
import { planUpdates } from "../../browser/stored-journal";
import { titleOf } from "../../plan/schema";
import { quote } from "../../plan/wording";
import { STATE_WORDS } from "../canvas/card-facts";
import { IconButton } from "../kit/Button";
import { isComposing, isPlainEnter } from "../kit/keys";
import { Menu } from "../kit/Menu";
import { Notice } from "../kit/Notice";
import { ProgressBar } from "../kit/ProgressBar";
import { showError, showToast } from "../kit/toast";
import { planLink } from "../route";

export function Library() {
  const { data: plans, error, refetch } = useQuery({ queryKey: ["library"], queryFn: listPlans });
  useEffect(() => {
    // A database that cannot be opened is reported by the listing.
    purgeDeletedPlans().catch(() => {});
    return planUpdates.listen(() => void refetch());
  }, [refetch]);

  if (error) return <Notice tone="error">This browser does not let Planvas store plans: {error.message}</Notice>;
  if (!plans) return null;
  if (plans.length === 0) {
    return (
      <p className="rounded-xl border border-dashed border-line-strong px-6 py-9 text-center text-muted">
        Plans save themselves and appear here. Drop a plan file anywhere to open it.
      </p>
    );
  }
  return (
    <ul className="divide-y rounded-xl border bg-surface shadow-card">
      {plans.map((plan) => (
        <Row key={plan.key} plan={plan} />
      ))}
    </ul>
  );
}

const STATE_MARKS = {
  TODO: [Circle, "text-todo"],
  IN_PROGRESS: [CircleDashed, "text-running"],
  DONE: [CircleCheck, "text-done"],
  ABANDONED: [CircleSlash, "text-muted"],
} as const;

function Row({ plan }: { plan: PlanSummary }) {
  const { key, goal, state, updatedAt } = plan;
  const [Icon, ink] = STATE_MARKS[state];
  const title = titleOf(plan);
  const [renaming, setRenaming] = useState(false);
  const remove = async () => {
    await deletePlan(key);
    showToast({
      text: `Deleted ${quote(title)}.`,
      actions: [{ label: "Restore", run: () => restorePlan(key).catch(showError) }],
    });
  };

  return (
    <li className="relative flex h-14 items-center gap-4 pr-2 pl-4 transition-colors first:rounded-t-xl last:rounded-b-xl hover:bg-wash/60">
      <Icon aria-label={STATE_WORDS[state]} className={`-mr-1 ${ink}`} />
      <div className="min-w-0 flex-1">
        {renaming ? (
          <RenameField plan={plan} onDone={() => setRenaming(false)} />
        ) : (
          <>
            <a href={planLink(key)} className="block truncate font-medium after:absolute after:inset-0">
              {title}
            </a>
            {goal !== title && <p className="truncate text-xs text-muted">{goal}</p>}
          </>
        )}
      </div>
      <ProgressBar {...plan} />
      <time dateTime={updatedAt} className="w-16 text-right text-xs text-muted max-sm:hidden">
        {shortTime(new Date(updatedAt))}
      </time>
      <Menu
        items={[
          // After the menu has closed, or it would take the focus back.
          { label: "Rename", icon: Pencil, onSelect: () => setTimeout(() => setRenaming(true)) },
          { label: "Duplicate", icon: Copy, onSelect: () => duplicatePlan(key).catch(showError) },
          { label: "Delete", icon: Trash2, onSelect: () => remove().catch(showError) },
        ]}
      >
        <IconButton icon={Ellipsis} label={`Actions for ${title}`} className="relative -ml-2" />
      </Menu>
    </li>
  );
}

function RenameField({ plan, onDone }: { plan: PlanSummary; onDone(): void }) {
  return (
    <input
      aria-label="Plan title"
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
        const cancelled = event.key === "Escape" && !isComposing(event);
        if (cancelled) event.currentTarget.value = plan.name;
        if (cancelled || isPlainEnter(event)) event.currentTarget.blur();
      }}
    />
  );
}

function shortTime(time: Date): string {
  const today = time.toDateString() === new Date().toDateString();
  return time.toLocaleString(undefined, today ? { timeStyle: "short" } : { month: "short", day: "numeric" });
}
