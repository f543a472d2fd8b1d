import { Eraser, GitCompareArrows, Play, Save } from "lucide-react";
import { Refusal } from "../../../base/refusal";
import { listOf, messageOf } from "../../../base/text";
import { resolveWithFile } from "../../../external/following/actions";
import { fieldLabel } from "../../../external/following/describe-conflict";
import { conflictsOf, editsOf } from "../../../external/following/edits";
import type { ReadFormat } from "../../../formats/format-names";
import { isSavable, whyNoSave } from "../../../formats/write-back/savable";
import { type Command, refusedInPast } from "../../editor/command";
import type { Editor } from "../../editor/editor";
import { showToast } from "../../kit/toast";
import { EXPORT_COMMANDS } from "../../library/sharing/export-commands";
import { followsCodingTasks } from "../../running/coding/setup/setup-commands";
import { followerOf } from "./follower";

const isFollowed = ({ live }: Editor) => live.state.followed !== undefined;

/** The export command whose format is closest to the file's. */
export function closestExportCommand(format: ReadFormat): Command {
  const { exportCsv, exportMermaid, exportAgentScope, exportMarkdown, exportJson } = EXPORT_COMMANDS;
  const own: Partial<Record<ReadFormat, Command>> = {
    csv: exportCsv,
    mermaid: exportMermaid,
    agentscope: exportAgentScope,
    beads: exportJson,
    deerflow: exportJson,
  };
  return own[format] ?? exportMarkdown;
}

async function save(editor: Editor): Promise<void> {
  const file = editor.live.state.followed?.file;
  if (!file) return;
  const { name, format, formatTitle } = file;
  if (!isSavable(format)) {
    const actions = [{ label: "Export a copy", run: () => editor.perform(closestExportCommand(format).run) }];
    return showToast({ text: whyNoSave(formatTitle), actions });
  }
  const follower = followerOf(editor);
  if (follower.store.getState().saving) return;
  const result = await follower.save().catch((cause: unknown) => {
    throw new Refusal(`${name} was not saved, and your edits are kept here. ${messageOf(cause)}`, { cause });
  });
  switch (result) {
    case "saved":
      return showToast({ text: `Saved to ${name}.${unwritableFieldsNote(editor)}` });
    case "nothing":
      return showToast({ text: `There is nothing new to write to ${name}.${unwritableFieldsNote(editor)}` });
    case "conflicts":
      return follower.store.setState({ dialog: "conflicts" });
    case "outdated":
      throw new Refusal(`${name} has just changed, so nothing was written. Look at what is new, then save again.`);
    case "unreadable":
      throw new Refusal(`${name} cannot be read just now, so nothing was written. Your edits are kept here.`);
  }
}

/** Internal fields, which are not worth a warning when the file cannot hold them. */
const INTERNAL_FIELDS = ["abandonedBy", "createdAt", "addedBecause"];

function unwritableFieldsNote({ live: { state } }: Editor): string {
  const fields = editsOf(state).flatMap(({ field }) => (field && !INTERNAL_FIELDS.includes(field) ? field : []));
  if (fields.length === 0 || state.followed?.file.format === "json") return "";
  return ` Task Master has no place for ${listOf([...new Set(fields)].map(fieldLabel))}, which stay in Planvas.`;
}

export const FOLLOW_COMMANDS = {
  saveFile: {
    label: "Save",
    icon: Save,
    section: "Edit",
    keys: ["Mod+S"],
    scope: "everywhere",
    aliases: "write file",
    applies: isFollowed,
    run: save,
  },
  compareWithFile: {
    label: "Choose between my edits and the file's",
    icon: GitCompareArrows,
    section: "Edit",
    aliases: "conflict clash merge",
    applies: ({ live }) => conflictsOf(live.state).length > 0,
    run: (editor) => followerOf(editor).store.setState({ dialog: "conflicts" }),
  },
  discardEdits: {
    label: "Discard my edits",
    icon: Eraser,
    section: "Edit",
    aliases: "revert reload file",
    menu: "plan",
    applies: ({ live }) => editsOf(live.state).length > 0,
    run: refusedInPast(async (editor) => {
      const { state } = editor.live;
      if (!state.followed || !(await editor.edit(resolveWithFile(state.followed, editsOf(state), "Discard my edits"))))
        return;
      const actions = [{ label: "Bring them back", run: () => editor.perform(({ history }) => history.undo()) }];
      showToast({ text: `The plan is as ${state.followed.file.name} has it.`, actions });
    }),
  },
  runHere: {
    label: "Run here…",
    icon: Play,
    section: "Run",
    aliases: "copy model",
    whenWatched: true,
    applies: (editor) => isFollowed(editor) && !followsCodingTasks(editor.live.state),
    run: (editor) => followerOf(editor).store.setState({ dialog: "run" }),
  },
} satisfies Record<string, Command>;
