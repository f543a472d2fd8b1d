import { Copy, FolderOpen } from "lucide-react";
import { useState } from "react";
import { formatDollars } from "../../../../base/format";
import { t, translate } from "../../../../base/i18n";
import { copyText } from "../../../../browser/clipboard";
import { fetchFromServer, isServedLocally } from "../../../../browser/local-server";
import { MERGE, type Target } from "../../../../engine/journal/events";
import { answerFingerprint, isDropped } from "../../../../engine/journal/fingerprint";
import type { PlanState } from "../../../../engine/journal/state";
import { requestsAwaitingUser } from "../../../../engine/status/coding-status";
import { lacksWorker, WAITING_TEXT } from "../../../../llm/waiting";
import { storedChangeOf } from "../../../../plan/code-change";
import { runsAgent } from "../../../../plan/coding";
import type { Subtask } from "../../../../plan/schema";
import { OPEN_WORKTREE_ROUTE } from "../../../../protocol/coding-watch";
import { useEditor } from "../../../editor/editor";
import { useStatuses, useStreamStatus } from "../../../editor/stream-store";
import { Button, IconButton } from "../../../kit/Button";
import { showError, showToast } from "../../../kit/toast";
import { Section } from "../../../views/inspector/fields";
import { goToQuestion } from "../../tool-calls/consent-requests";
import { MessageBox } from "./MessageBox";
import { MissingTranscript, TranscriptView } from "./TranscriptView";

/** What a subtask's agent or command does and did, or with no subtask what the delivery did. */
export function WorkSection({ state, subtask }: { state: PlanState; subtask?: Subtask }) {
  const target = subtask?.id ?? MERGE;
  const { work, draft, failure, usage, fingerprint, workers } = state.executions.get(target) ?? {};
  const isLive = state.active.has(target) && !draft && !failure;
  // Whoever selects a subtask that is at work wants to see that work, which is below its fields.
  const [wasLive] = useState(isLive && subtask !== undefined);
  if (!work && !(subtask && storedChangeOf(subtask))) return null;
  // A check of work that has since changed would pass for one of the plan as it is.
  if (!subtask && !isLive && fingerprint !== answerFingerprint(state.plan)) return null;
  const { transcript, folder, cost = usage?.cost } = work ?? {};
  const hasAgent = subtask !== undefined && runsAgent(subtask);
  const isOnWorker = folder !== undefined && isWorkersFolder(folder, workers);
  return (
    <Section>
      <div className="-my-1 flex min-h-7 items-center gap-1">
        <h3 className="caption mr-auto">
          {subtask ? (hasAgent ? t("The agent's work") : t("The command's run")) : t("Final merge and check")}
          {cost ? <span className="font-normal tabular-nums"> · {formatDollars(cost)}</span> : null}
        </h3>
        {folder && !isOnWorker && isServedLocally() && <WorktreeButtons folder={folder} />}
      </div>
      {isOnWorker && (
        <p className="text-xs text-muted wrap-anywhere">{t("Its worktree is on a worker: {folder}", { folder })}</p>
      )}
      {transcript && isServedLocally() ? (
        <TranscriptView key={transcript} name={transcript} isLive={isLive} reveals={wasLive} />
      ) : (
        !isLive && <MissingTranscript />
      )}
      {isLive && <Status state={state} target={target} />}
      {hasAgent && !isDropped(subtask) && isServedLocally() && <MessageBox state={state} id={subtask.id} />}
    </Section>
  );
}

/** That comes as "worker:path". A folder that an earlier try left has no worker on record, but is no absolute path. */
function isWorkersFolder(folder: string, workers: readonly string[] = []): boolean {
  return workers.some((name) => folder.startsWith(`${name}:`)) || !/^([A-Za-z]:)?[\\/]/.test(folder);
}

function Status({ state, target }: { state: PlanState; target: Target }) {
  const editor = useEditor();
  const status = useStreamStatus(target);
  const question = requestsAwaitingUser(state).find((open) => open.target === target);
  // Why it waits for a worker is a whole sentence, where other statuses name a step.
  const isSentence = useStatuses((statuses) => {
    const english = statuses?.get(target) ?? "";
    return lacksWorker(english) || Object.values(WAITING_TEXT).includes(english);
  });
  if (!question)
    return (
      <p className={`-my-1 text-xs text-muted ${isSentence ? "" : "truncate"}`}>
        {status ? translate(status) : t("Working")}
        {!isSentence && "…"}
      </p>
    );
  return (
    <Button small className="self-start" onClick={() => goToQuestion(editor, question)}>
      {t("Go to its question")}
    </Button>
  );
}

function WorktreeButtons({ folder }: { folder: string }) {
  const open = () => fetchFromServer(OPEN_WORKTREE_ROUTE, { method: "POST", body: JSON.stringify({ folder }) });
  const copy = () => copyText(folder).then(() => showToast({ text: t("Copied {folder}", { folder }) }));
  return (
    <>
      <IconButton
        icon={FolderOpen}
        label={t("Open the worktree")}
        className="size-7!"
        onClick={() => open().catch(showError)}
      />
      <IconButton
        icon={Copy}
        label={t("Copy the worktree's path")}
        className="-mr-2 size-7!"
        onClick={() => copy().catch(showError)}
      />
    </>
  );
}
