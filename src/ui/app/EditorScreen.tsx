import { ReactFlowProvider } from "@xyflow/react";
import { startTransition, use, useEffect, useReducer } from "react";
import { t } from "../../base/i18n";
import { libraryConnection } from "../../browser/library-connection";
import { shownAnswerOf } from "../../engine/status/shown-answer";
import { isWatched } from "../../engine/status/watched";
import { pendingRequestOf } from "../../external/supervision/phase";
import { tabTitleOf } from "../../insights/run-news";
import { shownTitleOf } from "../../plan/schema";
import { Announcer } from "../editor/Announcer";
import { CommandTableContext } from "../editor/command-table";
import { EditorContext, useEditor, useView } from "../editor/editor";
import { StreamContext } from "../editor/stream-store";
import { AgentNotice } from "../external/agent/AgentNotice";
import { OutcomePanel } from "../external/agent/OutcomePanel";
import { FollowNotice } from "../external/follow/FollowNotice";
import { followedAnswerOf } from "../external/supervision/followed-answer";
import { Notices } from "../kit/NoticeStack";
import { showToast } from "../kit/toast";
import { Workspace } from "../kit/Workspace";
import { ImportNotice } from "../library/import/ImportNotice";
import { useHasEnded } from "../library/list/ended-reviews";
import { useMarkSeen } from "../library/list/use-mark-seen";
import { TemplateNotice } from "../library/templates/TemplateNotice";
import { VersionsPanel } from "../library/versions/VersionsPanel";
import { SavedSearchNotice } from "../planning/exploring/SavedSearchNotice";
import { ThoughtsView } from "../planning/exploring/ThoughtsView";
import { ProposalNotice } from "../planning/proposals/ProposalNotice";
import { ProposalPanel } from "../planning/proposals/ProposalPanel";
import { useProposalPreview } from "../planning/proposals/proposal-preview";
import { AnswerPanel } from "../running/answer/AnswerPanel";
import { BudgetNotice } from "../running/budget/BudgetNotice";
import { ReviewNotices } from "../running/coding/review/ReviewNotices";
import { GrantSlot } from "../running/coding/setup/GrantSlot";
import { PageRunNotice } from "../running/coding/setup/PageRunNotice";
import { watchForNews } from "../running/notifications/notifications";
import { RehearsalNotice } from "../running/rehearsal/RehearsalNotice";
import { RehearsalPanel } from "../running/rehearsal/RehearsalPanel";
import { playerOf, useIsRehearsing } from "../running/rehearsal/use-player-state";
import { Timeline } from "../running/timeline/Timeline";
import { ConsentNotice } from "../running/tool-calls/ConsentNotice";
import { ChainFocusNotice } from "../views/canvas/ChainFocusNotice";
import { Overlays } from "../views/palette/Overlays";
import { BottomBar } from "./BottomBar";
import { CannotOpen } from "./CannotOpen";
import { COMMANDS } from "./commands/commands";
import { useShortcuts } from "./commands/use-shortcuts";
import { Inspector } from "./inspector/Inspector";
import { closeIdleEditors, editorFor, forgetFailure } from "./open-editors";
import { RunNotices } from "./RunNotices";
import { Stage } from "./Stage";
import { TopBar } from "./TopBar";
import { WorkerNotice } from "./WorkerNotice";

export function EditorScreen({ planKey }: { planKey: string }) {
  const [, renderAgain] = useReducer((renders: number) => renders + 1, 0);
  const { editor, error } = use(editorFor(planKey));
  useEffect(() => void closeIdleEditors(planKey), [planKey]);
  // A link may be followed before its plan exists or while the server is away, so try again when it is listed anew.
  useEffect(() => {
    if (error === undefined) return;
    const stop = libraryConnection.state.subscribe(({ plans }, before) => {
      if (!plans?.has(planKey) || plans.get(planKey) === before.plans?.get(planKey)) return;
      forgetFailure(planKey);
      startTransition(renderAgain);
    });
    return () => {
      stop();
      forgetFailure(planKey);
    };
  }, [planKey, error]);
  if (!editor) return <CannotOpen reason={error} />;
  return (
    <EditorContext key={planKey} value={editor}>
      <StreamContext value={editor.streams.store}>
        <ReactFlowProvider>
          <CommandTableContext value={COMMANDS}>
            <OpenPlan />
          </CommandTableContext>
        </ReactFlowProvider>
      </StreamContext>
    </EditorContext>
  );
}

function OpenPlan() {
  const editor = useEditor();
  const name = useView(({ state }) => state.plan.name);
  const watched = useView(({ state }) => isWatched(state));
  const tabTitle = useTabTitle();
  useShortcuts(editor);
  useMarkSeen();
  useEffect(() => void (watched || watchForNews(editor)), [editor, watched]);
  useEffect(() => {
    const listeners = new AbortController();
    document.addEventListener("visibilitychange", () => editor.commitTyping(), listeners);
    addEventListener("beforeunload", () => editor.saveOnUnload(), listeners);
    return () => {
      listeners.abort();
      playerOf(editor).end();
      showToast(undefined);
    };
  }, [editor]);

  return (
    <Workspace
      title={tabTitle}
      below={<BottomBar />}
      bar={<TopBar />}
      notices={
        <>
          <Notices urgency="question">
            <ConsentNotice />
          </Notices>
          <ChainFocusNotice />
          {!watched && <ReviewNotices />}
          <RunNotices />
          <WorkerNotice />
          <ProposalNotice />
          <FollowNotice />
          <AgentNotice />
          <BudgetNotice />
          {!watched && <TemplateNotice />}
          <ImportNotice />
          <PageRunNotice />
          <SavedSearchNotice />
          <RehearsalNotice />
          <Announcer />
        </>
      }
      panel={<Panel title={name} />}
      footer={<Timeline />}
    >
      <Stage />
      <Overlays />
      <GrantSlot />
      <ThoughtsView />
    </Workspace>
  );
}

function Panel({ title }: { title: string }) {
  const answer = useView(({ state, panel }) => {
    const shown = (panel === "answer" || panel === "earlier-answer") && !isWatched(state) && shownAnswerOf(state.plan);
    // An out-of-date answer is shown only on request.
    return shown && (!shown.outOfDate || panel === "earlier-answer") ? shown : undefined;
  });
  const isDefault = useView(({ panel }) => panel === "default");
  const rehearsing = useIsRehearsing();
  const shown = useProposalPreview();
  const versions = useView(({ panel }) => panel === "versions");
  const ended = useView(
    ({ state, panel }) => panel === "answer" && (state.supervision?.closed ?? followedAnswerOf(state)) !== undefined,
  );
  if (versions) return <VersionsPanel />;
  if (ended) return <OutcomePanel />;
  if (answer !== undefined) return <AnswerPanel title={title} shown={answer} />;
  if (rehearsing && isDefault) return <RehearsalPanel />;
  return shown && isDefault ? <ProposalPanel shown={shown} /> : <Inspector />;
}

function useTabTitle(): string {
  const request = useView(({ state }) => pendingRequestOf(state));
  const hasEnded = useHasEnded(useEditor().key, request);
  return useView(({ state }) =>
    request && !hasEnded ? t("Waiting for you · {title}", { title: shownTitleOf(state.plan) }) : tabTitleOf(state),
  );
}
