import { SlidersHorizontal } from "lucide-react";
import { useStore } from "zustand";
import { tc } from "../../base/i18n";
import { isWatched } from "../../engine/status/watched";
import { CommandButton, CommandTextButton } from "../editor/CommandButton";
import { CommandMenu } from "../editor/CommandMenu";
import { useEditor, useView } from "../editor/editor";
import { NoteBar } from "../external/supervision/Notes";
import { Button } from "../kit/Button";
import { ConversationBar } from "../planning/revise/ConversationBar";
import { COMMANDS } from "./commands/commands";
import { VIEW_MENU } from "./commands/menus";

/** They act on the plan, so they go when a panel hides it. Where room is short they go under an open conversation. */
const BUTTONS = "flex shrink-0 items-center gap-0.5 py-1.5 group-has-data-page/work:hidden";
const ICON_WHEN_NARROW = "px-2! @max-2xl/bar:*:[span]:sr-only";

export function BottomBar() {
  const editor = useEditor();
  const inPast = useView(({ past }) => past !== undefined);
  const hasUndo = useStore(editor.history.stacks, ({ undo }) => undo.length > 0);
  return (
    <div className="@container/bar shrink-0 border-t bg-surface">
      <div className="flex flex-wrap items-end">
        <div className={`${BUTTONS} pl-2`}>
          <CommandTextButton
            command={COMMANDS.add}
            tone="quiet"
            className={`text-ink! ${ICON_WHEN_NARROW}`}
            disabled={inPast}
          />
          <CommandButton command={COMMANDS.undo} disabled={inPast || !hasUndo} />
        </div>
        <div className="min-w-0 flex-1 *:border-t-0 @max-2xl/bar:has-data-thread:-order-1 @max-2xl/bar:has-data-thread:basis-full">
          <MessageLine />
        </div>
        <div className={`${BUTTONS} ml-auto pr-2`}>
          <CommandMenu groups={VIEW_MENU}>
            <Button tone="quiet" icon={SlidersHorizontal} className={ICON_WHEN_NARROW}>
              {tc("menu", "View")}
            </Button>
          </CommandMenu>
        </div>
      </div>
    </div>
  );
}

function MessageLine() {
  const watched = useView(({ state }) => isWatched(state));
  const supervision = useView(({ state }) => state.supervision);
  return supervision ? <NoteBar supervision={supervision} /> : !watched && <ConversationBar />;
}
