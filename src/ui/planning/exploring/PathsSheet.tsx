import { useEffect, useId, useMemo, useRef, useState } from "react";
import { formatPercent } from "../../../base/format";
import { joinTranslated, t, translate } from "../../../base/i18n";
import { Refusal } from "../../../base/refusal";
import { describeError, quote } from "../../../base/text";
import { applyChange } from "../../../plan/change";
import { type Plan, shownTitleOf } from "../../../plan/schema";
import { type ThoughtPath, takenPath, thoughtPathsOf } from "../../../plan/thought-paths";
import { callsText, cutText, scoreText } from "../../../plan/thought-text";
import type { Thought, ThoughtTree } from "../../../plan/thoughts";
import { type Loss, lossesFrom, takePath } from "../../../planning/exploring/take-path";
import { useEditor, useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Form } from "../../kit/Form";
import { Notice } from "../../kit/Notice";
import { applyPath, closeThoughts, proposalsFrom } from "./exploring";
import { guessedScoreText } from "./path-text";
import { Sheet, TreeLayout } from "./Sheet";
import { Tree } from "./Tree";

/** Shows a finished tree beside its ranked paths, and lets the user apply any path. */
export function PathsSheet({ tree }: { tree: ThoughtTree }) {
  const editor = useEditor();
  const plan = useView(({ state }) => state.plan);
  const proposed = useView(({ state }) => proposalsFrom(state, tree)[0]);
  const { all, ranked } = thoughtPathsOf(tree);
  const taken = takenPath(plan, tree);
  const [chosenId, setChosenId] = useState(taken?.end.id);
  const chosen = all.find(({ end }) => end.id === chosenId) ?? ranked[0];
  const listed = [...new Set([...ranked, taken, chosen])].filter((path) => path !== undefined);
  const offered = proposed && chosen === ranked[0] ? proposed : undefined;
  const preview = useMemo(() => chosen && previewPath(plan, tree, chosen), [plan, tree, chosen]);
  const group = useId();

  /** The first click on a thought selects the best path through it. The second selects the path that ends there. */
  const chooseThrough = (path: ThoughtPath) => {
    const best = chosen?.thoughts.includes(path.end)
      ? undefined
      : ranked.find(({ thoughts }) => thoughts.includes(path.end));
    setChosenId((best ?? path).end.id);
  };
  const submit = () => {
    if (offered) {
      editor.showPanel("default");
      editor.view.setState({ shownProposalId: offered.id });
      closeThoughts(editor);
    } else if (chosen) editor.perform(() => applyPath(editor, tree, chosen));
  };

  return (
    <Sheet title={t("Paths for {name}", { name: quote(shownTitleOf(tree.subtask ?? plan)) })} status={callsText(tree)}>
      <TreeLayout tree={<Tree tree={tree} chosen={chosen} onChoose={chooseThrough} />}>
        <Form className="flex min-h-0 flex-1 flex-col" onSubmit={submit}>
          <div role="radiogroup" aria-labelledby={group} className="relative min-h-0 flex-1 overflow-y-auto p-2">
            <p id={group} className="caption px-2 py-1.5">
              {t("Paths, best first")}
            </p>
            {listed.map((path) => (
              <PathRow
                key={path.end.id}
                {...{ path, group }}
                rank={ranked.indexOf(path) + 1}
                badge={path === taken ? t("In the plan") : proposed && path === ranked[0] && t("Proposed")}
                chosen={path === chosen}
                onChoose={() => setChosenId(path.end.id)}
              />
            ))}
          </div>
          <div className="flex flex-col gap-2 border-t p-3">
            {preview && chosen !== taken && <Consequences {...preview} />}
            <Button
              type="submit"
              tone="primary"
              disabled={!preview || chosen === taken || preview.obstacle !== undefined}
            >
              {offered
                ? t("Show the proposed change")
                : chosen && chosen === taken
                  ? t("The plan follows this path")
                  : t("Take this path")}
            </Button>
          </div>
        </Form>
      </TreeLayout>
    </Sheet>
  );
}

interface PathPreview {
  losses: Loss[];
  obstacle?: string;
}

function previewPath(plan: Plan, tree: ThoughtTree, path: ThoughtPath): PathPreview {
  try {
    applyChange(plan, takePath(tree, path)(plan));
    return { losses: lossesFrom(plan, tree, path) };
  } catch (error) {
    if (error instanceof Refusal) return { losses: [], obstacle: describeError(error) };
    throw error;
  }
}

function Consequences({ losses, obstacle }: PathPreview) {
  if (obstacle) return <Notice tone="error">{obstacle}</Notice>;
  const names = (some: Loss[]) => some.map(({ subtask }) => quote(shownTitleOf(subtask)));
  const withWork = losses.filter(({ what }) => what);
  const text = joinTranslated([
    losses.length > 0 && t("This removes {names}.", { names: names(losses) }),
    withWork.length > 0 && t("The work and edits in {names} go too.", { names: names(withWork) }),
    t("It costs nothing, and can be undone."),
  ]);
  return withWork.length > 0 ? (
    <Notice tone="warning">{text}</Notice>
  ) : (
    <p role="status" className="text-xs text-muted wrap-anywhere">
      {text}
    </p>
  );
}

interface PathRowProps {
  path: ThoughtPath;
  group: string;
  /** 0 for an unranked path. */
  rank: number;
  badge?: string | false;
  chosen: boolean;
  onChoose(): void;
}

function PathRow({ path, group, rank, badge, chosen, onChoose }: PathRowProps) {
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!chosen) return;
    // If the row is too tall to fit, its heading must be the part that is visible.
    for (const element of [row.current, row.current?.firstElementChild]) element?.scrollIntoView({ block: "nearest" });
  }, [chosen]);
  return (
    <div ref={row} className={`rounded-lg ${chosen ? "bg-accent/8" : "hover:bg-wash"}`}>
      <label className="flex cursor-pointer items-start gap-2 px-2 py-1.5">
        <input type="radio" name={group} checked={chosen} onChange={onChoose} className="mt-1 accent-accent" />
        <span className="min-w-0 flex-1">
          <span className="flex items-baseline gap-2">
            <span className="font-medium">{rank > 0 ? t("Path {rank}", { rank }) : t("Unranked")}</span>{" "}
            {badge && <span className="text-xs font-medium text-accent-ink">{badge}</span>}{" "}
            <span className="ml-auto text-xs font-semibold tabular-nums">{scoreText(path.sum)}</span>
          </span>{" "}
          <span className={chosen ? "sr-only" : "text-xs text-muted"}>
            {path.thoughts.map((thought) => (
              <span key={thought.id} dir="auto" className="block truncate">
                {shownTitleOf(thought)}
              </span>
            ))}
          </span>
        </span>
      </label>
      {chosen && (
        <ol className="flex flex-col gap-2.5 pr-2 pb-2.5 pl-[29px] text-xs wrap-anywhere">
          {path.thoughts.map((thought) => (
            <Step key={thought.id} thought={thought} />
          ))}
        </ol>
      )}
    </div>
  );
}

function Step({ thought }: { thought: Thought }) {
  const { score, description, ratings, reason, flag, deadEnd } = thought;
  const figures =
    ratings &&
    t("Progress {progress}, feasibility {feasibility}, risk {risk}.", {
      progress: formatPercent(ratings.progress),
      feasibility: formatPercent(ratings.feasibility),
      risk: formatPercent(ratings.risk),
    });
  return (
    <li className="flex flex-col gap-0.5">
      <p className="flex justify-between gap-2 font-medium">
        <bdi>{shownTitleOf(thought)}</bdi>
        <span className="shrink-0 tabular-nums">
          {[cutText(thought), score !== undefined && scoreText(score)].filter(Boolean).join(" · ")}
        </span>
      </p>
      {description && <p dir="auto">{description}</p>}
      <p className="text-muted">
        {figures} <bdi>{reason}</bdi>
      </p>
      {flag && <p className="text-notice">{guessedScoreText(flag)}</p>}
      {deadEnd && <p className="text-notice">{translate(deadEnd)}</p>}
    </li>
  );
}
