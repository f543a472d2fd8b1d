import { GitFork } from "lucide-react";
import type { ReactNode } from "react";
import { joinTranslated, t, translate } from "../../../base/i18n";
import { quote } from "../../../base/text";
import type { PlanState } from "../../../engine/journal/state";
import { type Subtask, shownTitleOf } from "../../../plan/schema";
import { closingId, stepId, takenPath, thoughtPathsOf } from "../../../plan/thought-paths";
import { scoreText } from "../../../plan/thought-text";
import type { ThoughtTree } from "../../../plan/thoughts";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Section } from "../../views/inspector/fields";
import { openTree } from "./exploring";
import { followedText, guessedScoreText } from "./path-text";

const MAX_LISTED = 12;

export function PlanThoughts({ state: { plan } }: { state: PlanState }) {
  return plan.thoughtTrees?.slice(0, MAX_LISTED).map((tree) => {
    const taken = takenPath(plan, tree);
    const isGuessed = taken?.thoughts.some(({ flag }) => flag);
    const warning = tree.notes?.at(0) ?? (isGuessed && t("Some of its scores are only guesses."));
    return (
      <Explored key={tree.id} tree={tree}>
        {followedText(tree, taken)} {warning && <span className="text-notice">{translate(warning)}</span>}
      </Explored>
    );
  });
}

export function SubtaskThoughts({ state: { plan }, subtask: { id } }: { state: PlanState; subtask: Subtask }) {
  return plan.thoughtTrees?.map((tree) => {
    const thought = tree.thoughts.find((other) => stepId(tree, other) === id);
    if (!thought && closingId(tree) !== id && tree.subtask?.id !== id) return null;
    const summary =
      thought?.score === undefined
        ? followedText(tree, takenPath(plan, tree))
        : joinTranslated([
            t("This step scored {score}.", { score: scoreText(thought.score) }),
            thought.flag ? guessedScoreText(thought.flag) : thought.reason,
          ]);
    return (
      <Explored key={tree.id} tree={tree}>
        {summary}
      </Explored>
    );
  });
}

function Explored({ tree, children }: { tree: ThoughtTree; children: ReactNode }) {
  const editor = useEditor();
  return (
    <Section>
      <div>
        <div className="flex items-center justify-between gap-2">
          <h3 className="caption min-w-0 wrap-anywhere">
            {tree.subtask ? t("Explored {name}", { name: quote(shownTitleOf(tree.subtask)) }) : t("Explored")}
          </h3>
          <Button
            small
            icon={GitFork}
            aria-haspopup="dialog"
            onClick={() => editor.perform(() => openTree(editor, tree.id))}
          >
            {thoughtPathsOf(tree).ranked.length > 1 ? t("Compare paths") : t("See what was tried")}
          </Button>
        </div>
        <p className="mt-1 wrap-anywhere">{children}</p>
      </div>
    </Section>
  );
}
