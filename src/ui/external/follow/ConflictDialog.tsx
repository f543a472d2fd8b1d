import { type ReactNode, useEffect, useRef } from "react";
import { t } from "../../../base/i18n";
import { msg } from "../../../base/messages";
import { editLocationKey } from "../../../engine/journal/followed-file";
import { resolveWithFile, resolveWithMine } from "../../../external/following/actions";
import { describeConflict } from "../../../external/following/describe-conflict";
import { conflictsOf } from "../../../external/following/edits";
import type { EditLocation } from "../../../formats/write-back/edits";
import { useEditor, useView } from "../../editor/editor";
import { focusStage } from "../../editor/stage";
import { Button } from "../../kit/Button";
import { Modal } from "../../kit/Modal";
import { showError } from "../../kit/toast";

const MAX_SHOWN = 20;

/** Shows each conflicting edit beside the file's value, and lets the user choose. */
export function ConflictDialog({ onClose }: { onClose(): void }) {
  const editor = useEditor();
  const state = useView((view) => view.state);
  const list = useRef<HTMLUListElement>(null);
  const { plan, followed } = state;
  const conflicts = conflictsOf(state);
  const resolved = conflicts.length === 0;
  useEffect(() => {
    if (!resolved) return;
    onClose();
    // The button that opened the dialog may have unmounted with the last conflict.
    requestAnimationFrame(() => document.activeElement === document.body && focusStage(editor));
  }, [resolved, onClose, editor]);
  if (!followed || resolved) return null;

  const shown = conflicts.slice(0, MAX_SHOWN);
  const choose = (side: "mine" | "file", locations: EditLocation[]) => {
    // The pressed button unmounts with its row, so move the focus first.
    list.current?.focus();
    if (side === "mine") resolveWithMine(editor.live, locations, followed).catch(showError);
    else void editor.edit(resolveWithFile(followed, locations, msg("Take from the file")));
  };
  return (
    <Modal
      title={t("You and {name} both changed this", { name: followed.file.name })}
      description={t("Choose what the plan should say. Choosing writes nothing to the file.")}
      onClose={onClose}
    >
      <ul ref={list} tabIndex={-1} aria-label={t("Changed on both sides")} className="space-y-4 outline-none">
        {shown.map((location) => {
          const { about, mine, theirs } = describeConflict(plan, followed.read, location);
          return (
            <li key={editLocationKey(location)}>
              <fieldset className="min-w-0">
                <legend className="mb-1.5 font-medium wrap-anywhere">{about}</legend>
                <div className="grid gap-2 sm:grid-cols-2">
                  <Side caption={t("Yours")} text={mine} onChoose={() => choose("mine", [location])}>
                    {t("Keep mine")}
                  </Side>
                  <Side caption={t("In the file")} text={theirs} onChoose={() => choose("file", [location])}>
                    {t("Take the file's")}
                  </Side>
                </div>
              </fieldset>
            </li>
          );
        })}
      </ul>
      {conflicts.length > 1 && (
        <div className="mt-5 flex flex-wrap items-center justify-end gap-2">
          {conflicts.length > shown.length && (
            <p className="flex-1 text-muted">
              {t("{count, number} more after these.", { count: conflicts.length - shown.length })}
            </p>
          )}
          <Button onClick={() => choose("mine", shown)}>
            {t("Keep all {count} of mine", { count: shown.length })}
          </Button>
          <Button onClick={() => choose("file", shown)}>
            {t("Take all {count} from the file", { count: shown.length })}
          </Button>
        </div>
      )}
    </Modal>
  );
}

interface SideProps {
  caption: string;
  text: string;
  onChoose(): void;
  children: ReactNode;
}

function Side({ caption, text, onChoose, children }: SideProps) {
  return (
    <div className="flex min-w-0 flex-col items-start gap-1.5 rounded-lg border p-2.5">
      <p className="caption">{caption}</p>
      <p className="flex-1 whitespace-pre-wrap wrap-anywhere">{text}</p>
      <Button small onClick={onChoose}>
        {children}
      </Button>
    </div>
  );
}
