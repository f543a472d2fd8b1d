import { useStore } from "zustand";
import type { FollowedFileInfo } from "../../../engine/journal/followed-file";
import { unsavedEditsOf } from "../../../external/following/edits";
import { isSavable } from "../../../formats/write-back/savable";
import { CommandTextButton } from "../../editor/CommandButton";
import { useEditor, useView } from "../../editor/editor";
import { shortcutText } from "../../kit/keys";
import { CODING_SETUP_COMMANDS, followsCodingTasks } from "../../running/coding/setup/setup-commands";
import { FOLLOW_COMMANDS } from "./follow-commands";
import { followerOf } from "./follower";

const { runHere, saveFile } = FOLLOW_COMMANDS;

/** The top bar's buttons for a plan that follows a file. */
export function FollowControls({ file }: { file: FollowedFileInfo }) {
  const editor = useEditor();
  const unsaved = useView(({ state }) => unsavedEditsOf(state).length > 0);
  const isCoding = useView(({ state }) => followsCodingTasks(state));
  const saving = useStore(followerOf(editor).store, (following) => following.saving);
  return (
    <>
      <CommandTextButton
        command={isCoding ? CODING_SETUP_COMMANDS.runWithAgent : runHere}
        tone={isCoding && !unsaved ? "primary" : "plain"}
        iconOnlyWhenNarrow={!isCoding || isSavable(file.format)}
        aria-haspopup="dialog"
      />
      {/* Never disabled: Save also commits text that is still being typed, and the button must keep the focus. */}
      {isSavable(file.format) && (
        <CommandTextButton
          command={saveFile}
          tone={unsaved ? "primary" : "plain"}
          title={`Write your edits to ${file.name} (${shortcutText(saveFile.keys[0])})`}
          aria-busy={saving}
        />
      )}
    </>
  );
}
