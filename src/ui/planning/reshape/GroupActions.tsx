import { Group, Ungroup } from "lucide-react";
import { Popover } from "radix-ui";
import { useState } from "react";
import { t, tc } from "../../../base/i18n";
import { freeGroupTitle, group } from "../../../plan/regroup";
import type { Plan, Subtask } from "../../../plan/schema";
import { ungroupSelection } from "../../editor/edit-commands";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Form } from "../../kit/Form";

export function GroupActions({ plan, subtasks }: { plan: Plan; subtasks: readonly Subtask[] }) {
  const editor = useEditor();
  const [titling, setTitling] = useState(false);
  const ids = subtasks.map(({ id }) => id);

  const groupAs = (title: string) => {
    setTitling(false);
    editor.perform(() => editor.edit(group(ids, title.trim() || freeGroupTitle(plan))));
  };

  return (
    <>
      {subtasks.length > 1 && (
        <Popover.Root open={titling} onOpenChange={setTitling}>
          <Popover.Trigger asChild>
            <Button small icon={Group} data-control="group">
              {tc("verb", "Group")}
            </Button>
          </Popover.Trigger>
          <Popover.Portal>
            <Popover.Content
              aria-label={t("New group")}
              sideOffset={6}
              collisionPadding={8}
              className="floating z-40 animate-fade p-2"
            >
              <TitleForm suggestion={() => freeGroupTitle(plan)} onTitle={groupAs} />
            </Popover.Content>
          </Popover.Portal>
        </Popover.Root>
      )}
      {subtasks.some(({ group }) => group?.length) && (
        <Button small icon={Ungroup} onClick={() => editor.perform(ungroupSelection)}>
          {t("Ungroup")}
        </Button>
      )}
    </>
  );
}

function TitleForm({ suggestion, onTitle }: { suggestion(): string; onTitle(title: string): void }) {
  const [title, setTitle] = useState(suggestion);
  return (
    <Form className="flex gap-1.5" onSubmit={() => onTitle(title)}>
      <input
        aria-label={t("Title of the group")}
        dir="auto"
        value={title}
        onChange={({ target }) => setTitle(target.value)}
        className="field w-48"
      />
      <Button type="submit">{t("Make group")}</Button>
    </Form>
  );
}
