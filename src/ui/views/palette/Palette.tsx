import { useState } from "react";
import { count } from "../../../base/text";
import { findSubtasks } from "../../../plan/find";
import { isAvailable } from "../../editor/command";
import { useEditor, useView } from "../../editor/editor";
import { KeyCap } from "../../kit/KeyCap";
import { foundOptions } from "./found-options";
import { bySection, type ListedCommand, matchCommands, useListedCommands } from "./listed-commands";
import { type Option, Picker } from "./Picker";

const MAX_SUBTASKS = 5;

/** Lists the available commands and, once there is a query, the subtasks that match it. */
export function Palette() {
  const editor = useEditor();
  const state = useView((view) => view.state);
  const [query, onQuery] = useState("");
  const searching = query.trim() !== "";
  const offered = useListedCommands().filter((command) => command.id !== "palette" && isAvailable(editor, command));
  const commands = searching ? matchCommands(offered, query) : offered;
  const sections = searching ? [{ title: "Commands", commands }] : bySection(commands);
  const found = searching ? findSubtasks(state.plan.subtasks, query).slice(0, MAX_SUBTASKS) : [];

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
    commands.length > 0 && count(commands.length, "command"),
    found.length > 0 && count(found.length, "subtask"),
  ];
  return (
    <Picker
      title="Commands"
      placeholder="Type a command or a subtask"
      {...{ query, onQuery }}
      groups={[
        ...sections.map(({ title, commands }) => ({ title, options: commands.map(optionOf) })),
        { title: "Subtasks", options: foundOptions(editor, state, found, query) },
      ]}
      status={amounts.filter(Boolean).join(", ") || "Nothing matches. Some commands need a selected subtask."}
    />
  );
}
