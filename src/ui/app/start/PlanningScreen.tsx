import { ReactFlowProvider } from "@xyflow/react";
import { LoaderCircle } from "lucide-react";
import { useMemo } from "react";
import { t, translate } from "../../../base/i18n";
import { initialState } from "../../../engine/journal/state";
import { WAITING_TEXT } from "../../../llm/waiting";
import { callsText } from "../../../plan/thought-text";
import { callsToExplore } from "../../../plan/thoughts";
import { Button } from "../../kit/Button";
import { Logo } from "../../kit/Logo";
import { Notice } from "../../kit/Notice";
import { PanelHeader, SidePanel, Workspace } from "../../kit/Workspace";
import { SearchExplanation } from "../../planning/exploring/SearchExplanation";
import { Tree } from "../../planning/exploring/Tree";
import { Canvas } from "../../views/canvas/Canvas";
import type { PlanningProgress } from "./planning";

/** Shows the plan, or its tree of thoughts, as it streams in. It has the editor's layout, so nothing jumps after. */
export function PlanningScreen(progress: PlanningProgress) {
  const { goal, model, exploration, preview, setback, waiting, status, cancel } = progress;
  const state = useMemo(() => (preview?.subtasks.length ? initialState(preview) : undefined), [preview]);
  const tree =
    exploration &&
    (preview?.thoughtTrees?.[0] ?? {
      id: "",
      thoughts: [],
      calls: { made: 0, most: callsToExplore(exploration), repairs: 0 },
    });
  return (
    <Workspace
      title={t("Planning")}
      bar={
        <>
          <Logo className="m-1 size-6" />
          <div className="flex min-w-0 flex-1 basis-0 items-center">
            <h1 className="min-w-0 truncate px-2 font-semibold">{preview?.name ?? goal}</h1>
            <p role="status" className="flex flex-1 items-center gap-1.5 text-xs whitespace-nowrap text-muted">
              <LoaderCircle className="size-3.5 animate-spin text-accent-ink" />
              <span className="tabular-nums">
                {tree ? (
                  <>
                    <span className="max-sm:sr-only">{t("Exploring")} · </span>
                    {translate(callsText(tree) ?? "")}
                  </>
                ) : (
                  t("Planning")
                )}
                {state && (
                  <span className="max-sm:sr-only">
                    {" "}
                    ·{" "}
                    {t("{count, plural, one {# subtask} other {# subtasks}} so far", {
                      count: state.plan.subtasks.length,
                    })}
                  </span>
                )}
              </span>
            </p>
          </div>
          <Button onClick={cancel}>{t("Cancel")}</Button>
        </>
      }
      notices={
        setback && (
          <Notice tone="warning" banner>
            {translate(setback)}
          </Notice>
        )
      }
      panel={
        <SidePanel label={t("Plan")} hiddenWhenNarrow>
          <PanelHeader title={t("Plan")}>{null}</PanelHeader>
          <div className="p-4">
            <p className="caption">{t("Goal")}</p>
            <p dir="auto" className="mt-2 whitespace-pre-wrap wrap-anywhere">
              {goal}
            </p>
            {exploration && (
              <div className="mt-4 border-t pt-4">
                <SearchExplanation {...exploration} />
              </div>
            )}
            {model.small && (
              <p className="mt-4 border-t pt-4 text-muted">
                {exploration
                  ? t(
                      "{model} is planning on this computer, which can take many minutes. A stronger model plans better, so read the plan before you approve it.",
                      { model: translate(model.name) },
                    )
                  : t(
                      "{model} is planning on this computer, which can take a minute or two. A stronger model plans better, so read the plan before you approve it.",
                      { model: translate(model.name) },
                    )}
              </p>
            )}
          </div>
        </SidePanel>
      }
    >
      {tree ? (
        <Tree growing tree={tree} />
      ) : state ? (
        <ReactFlowProvider>
          <Canvas state={state} streaming nodesDraggable={false} nodesConnectable={false} elementsSelectable={false} />
        </ReactFlowProvider>
      ) : (
        <div className="flex h-full flex-col items-center justify-center gap-4 text-muted">
          <div className="flex h-[116px] w-[248px] animate-pulse flex-col gap-2.5 rounded-xl border bg-raised p-4 shadow-card">
            <span className="h-3 w-3/5 rounded-full bg-line-strong" />
            <span className="mt-1 h-2 rounded-full bg-line" />
            <span className="h-2 w-4/5 rounded-full bg-line" />
          </div>
          <p className="max-w-full truncate px-4">
            {translate(
              (waiting ? WAITING_TEXT[waiting] : status) ?? t("Waiting for {model}", { model: translate(model.name) }),
            )}
          </p>
        </div>
      )}
    </Workspace>
  );
}
