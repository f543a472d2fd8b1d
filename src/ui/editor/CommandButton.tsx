import { type ComponentProps, memo } from "react";
import { Button, IconButton } from "../kit/Button";
import { shortcutText } from "../kit/keys";
import type { Command } from "./command";
import { useEditor } from "./editor";

interface CommandButtonProps extends ComponentProps<"button"> {
  command: Command;
}

/** Memoised, because toolbars render on every change to the plan and a tooltip is a dozen components. */
export const CommandButton = memo(function CommandButton({ command, ...props }: CommandButtonProps) {
  const editor = useEditor();
  const { icon, label, keys, repeatable, run } = command;
  return (
    <IconButton
      icon={icon}
      label={label}
      repeatable={repeatable}
      shortcut={keys && shortcutText(keys[0])}
      onClick={() => editor.perform(run)}
      {...props}
    />
  );
});

/** A button with the command's icon and, unless `children` replace it, its label. */
export function CommandTextButton({ command, children, ...props }: CommandButtonProps & ComponentProps<typeof Button>) {
  const editor = useEditor();
  return (
    <Button icon={command.icon} onClick={() => editor.perform(command.run)} {...props}>
      {children ?? command.label}
    </Button>
  );
}
