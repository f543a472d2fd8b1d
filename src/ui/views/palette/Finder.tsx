import { useState } from "react";
import { t } from "../../../base/i18n";
import { findSubtasks } from "../../../plan/find";
import { useEditor, useView } from "../../editor/editor";
import { foundOptions, foundText } from "./found-options";
import { Picker } from "./Picker";

export function Finder() {
  const editor = useEditor();
  const state = useView((view) => view.state);
  const [query, onQuery] = useState("");
  const found = findSubtasks(state.plan.subtasks, query);
  return (
    <Picker
      title={t("Find a subtask")}
      placeholder={t("Find by name, description or outcome")}
      {...{ query, onQuery }}
      groups={[{ title: t("Subtasks"), options: foundOptions(editor, state, found, query) }]}
      status={found.length > 0 ? foundText(found) : t("No subtask has those words.")}
    />
  );
}
