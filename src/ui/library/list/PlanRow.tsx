import { Circle, CircleCheck, CircleDashed, CircleSlash, Copy, Ellipsis, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import type { PlanSummary } from "../../../browser/database";
import { duplicatePlan, renamePlan } from "../../../browser/library";
import { titleOf } from "../../../plan/schema";
import { planLink } from "../../editor/route";
import { IconButton } from "../../kit/Button";
import { isPlainEnter, isPlainEscape } from "../../kit/keys";
import { Menu } from "../../kit/Menu";
import { ProgressBar } from "../../kit/ProgressBar";
import { showError } from "../../kit/toast";
import { STATE_LABELS } from "../../views/canvas/state-labels";
import { formatShortTime } from "./short-time";

const STATE_ICONS = {
  TODO: [Circle, "text-todo"],
  IN_PROGRESS: [CircleDashed, "text-running"],
  DONE: [CircleCheck, "text-done"],
  ABANDONED: [CircleSlash, "text-muted"],
} as const;

interface PlanRowProps {
  plan: PlanSummary;
  /** The subtask text that matched the search. */
  matchedText?: string;
  /** The plan has changes that exist only in this tab. */
  unsaved: boolean;
  onDelete(): void;
}

export function PlanRow({ plan, matchedText, unsaved, onDelete }: PlanRowProps) {
  const { key, goal, state, updatedAt } = plan;
  const [Icon, ink] = STATE_ICONS[state];
  const title = titleOf(plan);
  const [renaming, setRenaming] = useState(false);
  const detail = matchedText ? `Found in ${matchedText}` : goal;

  return (
    <li className="relative flex h-14 items-center gap-4 pr-2 pl-4 transition-colors first:rounded-t-xl last:rounded-b-xl hover:bg-wash/60">
      <Icon aria-label={STATE_LABELS[state]} className={`-mr-1 ${ink}`} />
      <div className="min-w-0 flex-1">
        {renaming ? (
          <RenameField plan={plan} onDone={() => setRenaming(false)} />
        ) : (
          <>
            <a href={planLink(key)} className="block truncate font-medium after:absolute after:inset-0">
              {title}
            </a>
            {detail !== title && <p className="truncate text-xs text-muted">{detail}</p>}
          </>
        )}
      </div>
      {unsaved && (
        <span className="shrink-0 rounded bg-notice-wash px-1.5 py-px text-xs font-medium text-notice">Not saved</span>
      )}
      <ProgressBar {...plan} />
      <time dateTime={updatedAt} className="w-16 text-right text-xs text-muted max-sm:hidden">
        {formatShortTime(new Date(updatedAt))}
      </time>
      <Menu
        items={[
          // Wait for the menu to close, or it would take the focus back.
          { label: "Rename", icon: Pencil, onSelect: () => setTimeout(() => setRenaming(true)) },
          { label: "Duplicate", icon: Copy, onSelect: () => duplicatePlan(key).catch(showError) },
          { label: "Delete", icon: Trash2, onSelect: onDelete },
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
        const cancelled = isPlainEscape(event);
        if (cancelled) event.currentTarget.value = plan.name;
        if (cancelled || isPlainEnter(event)) event.currentTarget.blur();
      }}
    />
  );
}
