import type { ReactElement } from "react";
import { shortcutText } from "../kit/keys";
import { Menu } from "../kit/Menu";
import { type Command, isAvailable } from "./command";
import { useEditor } from "./editor";

/** A menu of those commands that apply when it opens, with a line between groups. `children` is its button. */
export function CommandMenu({ groups, children }: { groups: readonly Command[][]; children: ReactElement }) {
  const editor = useEditor();
  const items = () =>
    groups
      .map((group) => group.filter((command) => isAvailable(editor, command)))
      .filter((group) => group.length > 0)
      .flatMap((group, groupIndex) =>
        group.map(({ label, icon, section, keys, repeatable, isOn, isIdle, run }, index) => ({
          label,
          icon,
          divided: groupIndex > 0 && index === 0,
          shortcut: keys && shortcutText(keys[0]),
          on: isOn?.(editor),
          disabled: isIdle?.(editor),
          staysOpen: repeatable,
          // A switch of the view reads nothing of the plan, so it does not wait for a slow save.
          onSelect: () => (isOn && section === "View" ? run(editor) : editor.perform(run)),
        })),
      );
  return <Menu items={items}>{children}</Menu>;
}
