import { t } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { shownTitleOf } from "../../../plan/schema";
import { useEditor, useView } from "../../editor/editor";
import { Notice } from "../../kit/Notice";
import { canExplore } from "./ExploreButton";
import { openSearch, useExploring } from "./exploring";
import { saveSearch, useSavedSearches } from "./saved-searches";

/** Offers to resume an exploration that a reload or an error interrupted. */
export function SavedSearchNotice() {
  const editor = useEditor();
  const searches = useExploring((exploring) => exploring.searches);
  const state = useView((view) => view.state);
  const saved = useSavedSearches().find(({ id, subtask }) => !searches.get(id)?.cancel && canExplore(state, subtask));
  if (!saved) return null;
  const resume = () => editor.perform(() => openSearch(editor, saved.id));
  return (
    <Notice
      banner
      tone="info"
      actions={[
        { label: t("Go on"), "aria-haspopup": "dialog", onClick: resume },
        { label: t("Discard"), tone: "quiet", onClick: () => saveSearch(editor, saved.id, undefined) },
      ]}
    >
      {t("Exploring {name} was interrupted. You can go on without paying again for what is done.", {
        name: quote(shownTitleOf(saved.subtask)),
      })}
    </Notice>
  );
}
