import { joinTranslated, t } from "../../../base/i18n";
import { scoreText } from "../../../plan/thought-text";
import type { Exploration } from "../../../plan/thoughts";

/** Explains how the search works. */
export function SearchExplanation({ branches, keep, depth, pruneBelow, screen }: Exploration) {
  return (
    <ol className="flex list-decimal flex-col gap-1.5 pl-4 text-muted">
      <li>{t("The model thinks of up to {branches} different next steps.", { branches })}</li>
      <li>
        {joinTranslated([
          t("It scores each on progress, feasibility and risk, and drops those under {score}.", {
            score: scoreText(pruneBelow),
          }),
          screen && t("The model that does the subtasks scores them first."),
        ])}
      </li>
      {depth > 1 && (
        <li>
          {t("It goes on from the {keep, plural, one {best one} other {best #}}, for up to {depth} steps.", {
            keep,
            depth,
          })}
        </li>
      )}
      <li>{t("The path with the highest total wins. You can switch to another afterwards at no cost.")}</li>
    </ol>
  );
}
