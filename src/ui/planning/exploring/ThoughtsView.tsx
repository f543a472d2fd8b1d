import { useEffect } from "react";

import { useEditor, useView } from "../../editor/editor";

import { closeThoughts, useExploring } from "./exploring";
import { PathsSheet } from "./PathsSheet";
import { SearchSheet } from "./SearchSheet";

export function ThoughtsView() {
  const editor = useEditor();
  const open = useExploring((exploring) => exploring.open);
  const search = useExploring(({ searches }) => (open && "subtask" in open ? searches.get(open.subtask) : undefined));
  const tree = useView(({ state }) =>
    open && "tree" in open ? state.plan.thoughtTrees?.find(({ id }) => id === open.tree) : undefined,
  );
  useEffect(() => () => closeThoughts(editor), [editor]);
  return tree ? <PathsSheet tree={tree} /> : search ? <SearchSheet search={search} /> : null;
}
