import { Command } from "cmdk";
import { Plus } from "lucide-react";
import { Popover } from "radix-ui";
import { useState } from "react";
import { t } from "../../../base/i18n";
import { findSubtasks } from "../../../plan/find";
import { type Subtask, shownTitleOf } from "../../../plan/schema";
import { Button } from "../../kit/Button";
import { TaskId } from "./TaskId";

const MAX_LISTED = 100;

interface AddDependencyProps {
  candidates: readonly Subtask[];
  onChoose(subtask: Subtask): void;
}

/** A button that opens a list of subtasks, with a filter. */
export function AddDependency({ candidates, onChoose }: AddDependencyProps) {
  const [open, setOpen] = useState(false);
  const choose = (subtask: Subtask) => {
    setOpen(false);
    onChoose(subtask);
  };
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <Button small tone="quiet" icon={Plus} disabled={candidates.length === 0} className="-mr-2">
          {t("Add dependency")}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={t("Add dependency")}
          align="end"
          sideOffset={6}
          collisionPadding={8}
          className="floating z-40 flex max-h-[min(24rem,var(--radix-popover-content-available-height))] w-[min(20rem,100vw-1rem)] animate-fade flex-col outline-none"
        >
          <Candidates candidates={candidates} onChoose={choose} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Candidates({ candidates, onChoose }: AddDependencyProps) {
  const [query, setQuery] = useState("");
  const found = findSubtasks(candidates, query);
  const unlisted = found.length - MAX_LISTED;
  return (
    <Command label={t("Find a subtask")} shouldFilter={false} className="flex min-h-0 flex-col">
      <Command.Input
        placeholder={t("Find a subtask")}
        value={query}
        onValueChange={setQuery}
        className="h-9 shrink-0 border-b px-3 outline-none pointer-coarse:text-base"
      />
      <Command.List label={t("Subtasks")} hidden={found.length === 0} className="min-h-0 overflow-y-auto p-1">
        {found.slice(0, MAX_LISTED).map(({ subtask }) => (
          <Command.Item
            key={subtask.id}
            // An id may contain any character, and cmdk trims values.
            value={`${candidates.indexOf(subtask)}`}
            onSelect={() => onChoose(subtask)}
            className="flex h-8 cursor-pointer items-center gap-2 rounded-lg px-2 data-[selected=true]:bg-wash"
          >
            <TaskId subtask={subtask} />
            <bdi className="truncate">{shownTitleOf(subtask)}</bdi>
          </Command.Item>
        ))}
      </Command.List>
      <p role="status" className="px-3 py-2 text-xs text-muted empty:p-0">
        {found.length === 0 && t("No subtask matches.")}
        {unlisted > 0 && t("Type to find {count, number} more.", { count: unlisted })}
      </p>
    </Command>
  );
}
