import { BookOpenText, Eraser, FileSearch, GitCompareArrows, Play, Save } from "lucide-react";
import { joinTranslated, t, translate } from "../../../base/i18n";
import { atMost, msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { messageOf } from "../../../base/text";
import { readFollowed } from "../../../browser/followed-file";
import { resolveWithFile } from "../../../external/following/actions";
import { fieldLabel } from "../../../external/following/describe-conflict";
import { conflictsOf, editsOf } from "../../../external/following/edits";
import type { ReadFormat } from "../../../formats/format-names";
import { isSavable, whyNoSave } from "../../../formats/write-back/savable";
import { type Command, refusedInPast } from "../../editor/command";
import { focusPanel } from "../../editor/controls";
import type { Editor } from "../../editor/editor";
import { showToast } from "../../kit/toast";
import { EXPORT_COMMANDS } from "../../library/sharing/export-commands";
import { followsCodingTasks } from "../../running/coding/setup/setup-commands";
import { followedAnswerOf } from "../supervision/followed-answer";
import { followerOf } from "./follower";
import { saveFollowReport } from "./open-followed";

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
    const actions = [{ label: t("Export a copy"), run: () => editor.perform(closestExportCommand(format).run) }];
    return showToast({ text: translate(whyNoSave(formatTitle)), actions });
  }
  const follower = followerOf(editor);
  if (follower.store.getState().saving) return;
  const result = await follower.save().catch((cause: unknown) => {
    throw new Refusal(
      msg("{name} was not saved, and your edits are kept here. {cause}", { name, cause: messageOf(cause) }),
      { cause },
    );
  });
  switch (result) {
    case "saved":
      return showToast({ text: joinTranslated([t("Saved to {name}.", { name }), unwritableFieldsNote(editor)]) });
    case "nothing":
      return showToast({
        text: joinTranslated([t("There is nothing new to write to {name}.", { name }), unwritableFieldsNote(editor)]),
      });
    case "conflicts":
      return follower.store.setState({ dialog: "conflicts" });
    case "outdated":
      throw new Refusal(
        msg("{name} has just changed, so nothing was written. Look at what is new, then save again.", { name }),
      );
    case "unreadable":
      throw new Refusal(
        msg("{name} cannot be read just now, so nothing was written. Your edits are kept here.", { name }),
      );
  }
}

/** Internal fields, which are not worth a warning when the file cannot hold them. */
const INTERNAL_FIELDS = ["abandonedBy", "createdAt", "addedBecause"];

function unwritableFieldsNote({ live: { state } }: Editor): string {
  const fields = editsOf(state).flatMap(({ field }) => (field && !INTERNAL_FIELDS.includes(field) ? field : []));
  if (fields.length === 0 || state.followed?.file.format === "json") return "";
  return t("Task Master has no place for {fields}, which stay in Planvas.", {
    fields: atMost([...new Set(fields)].map(fieldLabel)),
  });
}

async function showReport({ key, live }: Editor): Promise<void> {
  const file = live.state.followed?.file;
  const result = file && (await readFollowed(file.id, file.part));
  if (!result || "unchanged" in result) return;
  if ("problem" in result) throw new Refusal(result.problem);
  if (result.file.format === "json" && result.report.repairs.length === 0)
    showToast({ text: t("All of the file was read.") });
  else saveFollowReport(key, result);
}

export const FOLLOW_COMMANDS = {
  saveFile: {
    label: t("Save"),
    icon: Save,
    section: "Edit",
    keys: ["Mod+S"],
    scope: "everywhere",
    aliases: t("write file"),
    applies: isFollowed,
    run: save,
  },
  compareWithFile: {
    label: t("Choose between my edits and the file's"),
    icon: GitCompareArrows,
    section: "Edit",
    aliases: t("conflict clash merge"),
    applies: ({ live }) => conflictsOf(live.state).length > 0,
    run: (editor) => followerOf(editor).store.setState({ dialog: "conflicts" }),
  },
  discardEdits: {
    label: t("Discard my edits"),
    icon: Eraser,
    section: "Edit",
    aliases: t("revert reload file"),
    menu: "plan",
    applies: ({ live }) => editsOf(live.state).length > 0,
    run: refusedInPast(async (editor) => {
      const { state } = editor.live;
      if (
        !state.followed ||
        !(await editor.edit(resolveWithFile(state.followed, editsOf(state), msg("Discard my edits"))))
      )
        return;
      const actions = [{ label: t("Bring them back"), run: () => editor.perform(({ history }) => history.undo()) }];
      showToast({ text: t("The plan is as {name} has it.", { name: state.followed.file.name }), actions });
    }),
  },
  showFileReport: {
    label: t("Show how the file was read"),
    icon: FileSearch,
    section: "View",
    aliases: t("import report left out"),
    menu: "plan",
    applies: isFollowed,
    run: showReport,
  },
  goToFileAnswer: {
    label: t("Answer"),
    icon: BookOpenText,
    section: "Go to",
    aliases: t("answer result"),
    applies: ({ live }) => followedAnswerOf(live.state) !== undefined,
    run(editor) {
      editor.showPanel("answer");
      return focusPanel();
    },
  },
  runHere: {
    menu: "plan",
    label: t("Run here…"),
    icon: Play,
    section: "Run",
    aliases: t("copy model"),
    whenWatched: true,
    applies: (editor) => isFollowed(editor) && !followsCodingTasks(editor.live.state),
    run: (editor) => followerOf(editor).store.setState({ dialog: "run" }),
  },
} satisfies Record<string, Command>;
