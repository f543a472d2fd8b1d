import { t, translate } from "../base/i18n";
import { type ThoughtPath, thoughtPathsOf } from "./thought-paths";
import type { Thought, ThoughtTree } from "./thoughts";

export function scoreText(score: number): string {
  return score.toFixed(2);
}

const CUTS = { pruned: t("Pruned"), screened: t("Screened out"), outranked: t("Outranked") };

export function cutText({ cut }: Thought): string | undefined {
  return cut && CUTS[cut];
}

export function callsText({ calls }: Pick<ThoughtTree, "calls">): string | undefined {
  if (!calls) return undefined;
  const { made, most, repairs } = calls;
  return repairs > 0
    ? t(
        "{made} of at most {most, plural, one {# call} other {# calls}}, and {repairs, plural, one {# repair} other {# repairs}}",
        { made, most, repairs },
      )
    : t("{made} of at most {most, plural, one {# call} other {# calls}}", { made, most });
}

/** For the command line, as in "path 2 of 7, which scores 2.31". */
export function rankText(tree: ThoughtTree, path: ThoughtPath): string {
  const { ranked } = thoughtPathsOf(tree);
  const rank = ranked.indexOf(path) + 1;
  const place = rank === 1 ? `the best of ${ranked.length} paths` : `path ${rank} of ${ranked.length}`;
  const which = rank === 0 ? "an unranked path" : ranked.length === 1 ? "the only path left" : place;
  return `${which}, which scores ${scoreText(path.sum)}`;
}

export function notesOn(tree: ThoughtTree): string[] {
  const orphans = tree.thoughts.length - thoughtPathsOf(tree).all.length;
  const leftOut = t(
    "{count, plural, one {# thought in the file has} other {# thoughts in the file have}} no place in the tree.",
    { count: orphans },
  );
  return [...new Set(tree.notes?.slice(0, 10).map(translate)), ...(orphans > 0 ? [leftOut] : [])];
}
