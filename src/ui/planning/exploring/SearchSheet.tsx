import type { ReactNode } from "react";
import { t } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { shownTitleOf } from "../../../plan/schema";
import { callsText } from "../../../plan/thought-text";
import { callsToExplore } from "../../../plan/thoughts";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Notice";
import { rich } from "../../kit/rich";
import { closeThoughts, type Search, startSearch } from "./exploring";
import { SearchExplanation } from "./SearchExplanation";
import { Sheet, TreeLayout } from "./Sheet";
import { useSavedSearches } from "./saved-searches";
import { Tree } from "./Tree";

const b = (text: ReactNode) => <strong className="font-semibold">{text}</strong>;

/** Shows the cost of exploring a subtask, and then the tree as it grows. */
export function SearchSheet({ search }: { search: Search }) {
  const editor = useEditor();
  const { subtask, exploration, cancel, tree = { id: "", thoughts: [] }, retryReason, error } = search;
  const paid = useSavedSearches().find(({ id }) => id === subtask.id)?.progress.calls.made ?? 0;
  const left = Math.max(0, callsToExplore(exploration) - paid);
  const name = quote(shownTitleOf(subtask));
  const leave = () => {
    cancel?.();
    closeThoughts(editor);
  };

  if (!cancel) {
    return (
      <Sheet key="offer" small title={t("Explore {name}", { name })}>
        <div className="flex flex-col gap-3 p-4">
          <p>
            {paid > 0
              ? rich(
                  "This goes on from the {paid, plural, one {# call} other {# calls}} already paid for. It takes <b>up to {left, plural, one {# more call} other {# more calls}}</b> to the model, within your budget.",
                  { paid, left, b },
                )
              : rich(
                  "This compares several ways to do the subtask, and proposes the best in its place. It takes <b>up to {left, plural, one {# call} other {# calls}}</b> to the model, within your budget.",
                  { left, b },
                )}
          </p>
          <SearchExplanation {...exploration} />
          {error && <Notice tone="error">{error}</Notice>}
          <div className="flex justify-end gap-2">
            <Button onClick={leave}>{t("Cancel")}</Button>
            <Button data-first tone="primary" onClick={() => startSearch(editor, search)}>
              {paid > 0 ? t("Go on exploring") : t("Start exploring")}
            </Button>
          </div>
        </div>
      </Sheet>
    );
  }
  return (
    <Sheet key="search" title={t("Exploring {name}", { name })} status={callsText(tree)}>
      <TreeLayout tree={<Tree growing tree={tree} />}>
        <div className="flex flex-1 flex-col gap-3 p-4">
          <div className="max-md:hidden">
            <SearchExplanation {...exploration} />
          </div>
          {retryReason && <Notice tone="warning">{retryReason}</Notice>}
          <div className="mt-auto flex items-center gap-3">
            <p className="flex-1 text-xs text-muted">{t("It goes on if you close this.")}</p>
            <Button onClick={leave}>{t("Cancel")}</Button>
          </div>
        </div>
      </TreeLayout>
    </Sheet>
  );
}
