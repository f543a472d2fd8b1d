import { useState } from "react";
import { t } from "../../../base/i18n";
import { findSubtasks } from "../../../plan/find";
import { isAvailable } from "../../editor/command";
import { useEditor, useView } from "../../editor/editor";
import { KeyCap } from "../../kit/KeyCap";
import { foundOptions, foundText } from "./found-options";
import { bySection, type ListedCommand, useListedCommands } from "./listed-commands";
import { matchCommands } from "./match-commands";
import { type Option, Picker } from "./Picker";

/** Lists the available commands and, once there is a query, the subtasks that match it. */
export function Palette() {
  const editor = useEditor();
  const state = useView((view) => view.state);
  const [query, onQuery] = useState("");
  const searching = query.trim() !== "";
  const offered = useListedCommands().filter((command) => command.id !== "palette" && isAvailable(editor, command));
  const commands = searching ? matchCommands(offered, query) : offered;
  const sections = searching ? [{ title: t("Commands"), commands }] : bySection(commands);
  const found = searching ? findSubtasks(state.plan.subtasks, query) : [];

  const optionOf = ({ id, icon: Icon, label, keys, run }: ListedCommand): Option => ({
    id,
    content: (
      <>
        <Icon className="text-muted" />
        <span className="min-w-0 flex-1 truncate">{label}</span>
        {keys && (
          <span className="flex pointer-coarse:hidden">
            <KeyCap keys={keys[0]} />
          </span>
        )}
      </>
    ),
    choose: () => editor.perform(run),
  });
  const amounts = [
    commands.length > 0 && t("{count, plural, one {# command} other {# commands}}", { count: commands.length }),
    found.length > 0 && foundText(found),
  ];
  return (
    <Picker
      title={t("Commands")}
      placeholder={t("Type a command or a subtask")}
      {...{ query, onQuery }}
      groups={[
        ...sections.map(({ title, commands }) => ({ title, options: commands.map(optionOf) })),
        { title: t("Subtasks"), options: foundOptions(editor, state, found, query) },
      ]}
      status={amounts.filter(Boolean).join(" · ") || t("Nothing matches. Some commands need a selected subtask.")}
    />
  );
}
