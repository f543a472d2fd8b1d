import { useStore } from "zustand";
import { t } from "../../../base/i18n";
import type { FollowedFileInfo } from "../../../engine/journal/followed-file";
import { progressOf } from "../../../engine/status/progress";
import { unsavedEditsOf } from "../../../external/following/edits";
import { isSavable } from "../../../formats/write-back/savable";
import { CommandTextButton } from "../../editor/CommandButton";
import { useEditor, useView } from "../../editor/editor";
import { shortcutText } from "../../kit/keys";
import { CODING_SETUP_COMMANDS, followsCodingTasks } from "../../running/coding/setup/setup-commands";
import { followedAnswerOf } from "../supervision/followed-answer";
import { FOLLOW_COMMANDS } from "./follow-commands";
import { followerOf } from "./follower";

const { goToFileAnswer, runHere, saveFile } = FOLLOW_COMMANDS;

/** The top bar's buttons for a plan that follows a file: its next step, and Save. */
export function FollowControls({ file }: { file: FollowedFileInfo }) {
  const editor = useEditor();
  const unsaved = useView(({ state }) => unsavedEditsOf(state).length > 0);
  const isCoding = useView(({ state }) => followsCodingTasks(state));
  const saving = useStore(followerOf(editor).store, (following) => following.saving);
  const hasAnswer = useView(({ state }) => followedAnswerOf(state) !== undefined);
  const hasWorkLeft = useView(({ state }) => {
    const { done, total } = progressOf(state.plan);
    return done < total;
  });
  const next = hasAnswer ? goToFileAnswer : isCoding ? CODING_SETUP_COMMANDS.runWithAgent : runHere;
  return (
    <>
      <CommandTextButton
        command={next}
        tone={(hasAnswer || (isCoding && hasWorkLeft)) && !unsaved ? "primary" : "plain"}
        iconOnlyWhenNarrow={!hasAnswer && (!isCoding || isSavable(file.format))}
        aria-haspopup={hasAnswer ? undefined : "dialog"}
      />
      {/* Never disabled: Save also commits text that is still being typed, and the button must keep the focus. */}
      {isSavable(file.format) && (
        <CommandTextButton
          command={saveFile}
          tone={unsaved ? "primary" : "plain"}
          title={t("Write your edits to {name} ({keys})", { name: file.name, keys: shortcutText(saveFile.keys[0]) })}
          aria-busy={saving}
        />
      )}
    </>
  );
}
