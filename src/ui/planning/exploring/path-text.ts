import { joinTranslated, t, translate } from "../../../base/i18n";
import { type ThoughtPath, thoughtPathsOf } from "../../../plan/thought-paths";
import type { ThoughtTree } from "../../../plan/thoughts";

/** Says which of a tree's paths the plan follows, if any. */
export function followedText(tree: ThoughtTree, path: ThoughtPath | undefined): string {
  if (!path) return t("None of its paths is in the plan.");
  const { ranked } = thoughtPathsOf(tree);
  const rank = ranked.indexOf(path) + 1;
  const total = ranked.length;
  if (rank === 0) return t("The plan follows a path that was not ranked.");
  if (total === 1) return t("The plan follows the only path left.");
  return rank === 1
    ? t("The plan follows the best of {total} paths.", { total })
    : t("The plan follows path {rank} of {total}.", { rank, total });
}

/** `flag` says why the model's own score could not be used. */
export function guessedScoreText(flag: string): string {
  return joinTranslated([t("This score is only a guess."), translate(flag)]);
}
