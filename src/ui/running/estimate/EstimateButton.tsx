import { CommandTextButton } from "../../editor/CommandButton";
import { isAvailable } from "../../editor/command";
import { useEditor, useView } from "../../editor/editor";
import { ESTIMATE_COMMANDS } from "./estimate-commands";

const { estimate } = ESTIMATE_COMMANDS;

/** Opens the estimate's details, while there is something to estimate. */
export function EstimateButton() {
  const editor = useEditor();
  const available = useView(() => isAvailable(editor, estimate));
  return available && <CommandTextButton small aria-haspopup="dialog" command={estimate} />;
}
