import { Download, Eye, EyeOff } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import { useStore } from "zustand";
import { count } from "../../../base/text";
import { acceptTruncatedFile } from "../../../browser/followed-file";
import { libraryConnection } from "../../../browser/library-connection";
import type { FollowedFileInfo } from "../../../engine/journal/followed-file";
import { describeProgress } from "../../../external/following/describe-conflict";
import { conflictsOf, editsOf, unsavedEditsOf } from "../../../external/following/edits";
import { withRenamedIds } from "../../../external/following/renaming";
import type { Parts } from "../../../formats/format";
import type { EditLocation } from "../../../formats/write-back/edits";
import { isSavable, whyNoSave } from "../../../formats/write-back/savable";
import { useEditor, useView } from "../../editor/editor";
import { focusStage } from "../../editor/stage";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Notice";
import { showError } from "../../kit/toast";
import { PartPicker } from "../../library/import/PartPicker";
import { followsCodingTasks } from "../../running/coding/setup/setup-commands";
import { ConflictDialog } from "./ConflictDialog";
import { closestExportCommand, FOLLOW_COMMANDS } from "./follow-commands";
import { followerOf } from "./follower";
import { openFollowed } from "./open-followed";
import { RunHereDialog } from "./RunHereDialog";

const EarlierRunButton = lazy(async () => ({
  default: (await import("../../running/coding/setup/EarlierRun")).EarlierRunButton,
}));

/** Shows the sync status of the plan and its file, and watches the file while mounted. */
export function FollowNotice() {
  const file = useView(({ state }) => state.followed?.file);
  return file ? <Following file={file} /> : null;
}

function Following({ file }: { file: FollowedFileInfo }) {
  const editor = useEditor();
  const follower = followerOf(editor);
  const { connectionError, problem, looksTruncated, parts = file.parts, dialog } = useStore(follower.store);
  // That has a notice of its own.
  const serverIsAway = useStore(libraryConnection.state, ({ status }) => status === "lost");
  const conflicts = useView(({ state }) => conflictsOf(state).length);
  useEffect(() => {
    const unmounted = new AbortController();
    follower.follow(file.id, unmounted.signal);
    return () => unmounted.abort();
  }, [follower, file.id]);
  const closeDialog = () => follower.store.setState({ dialog: undefined });
  const compare = () => editor.perform(FOLLOW_COMMANDS.compareWithFile.run);
  const loadAnyway = () => acceptTruncatedFile(file.id).then(() => focusStage(editor), showError);

  return (
    <>
      <SyncStatus file={file} parts={parts} live={!connectionError && !problem} />
      {connectionError
        ? !serverIsAway && (
            <Notice banner tone="info">
              <span className="font-medium">Not connected.</span> {connectionError} Your edits are kept.
            </Notice>
          )
        : problem && (
            <Notice banner tone="info" actions={[looksTruncated && { label: "Show it anyway", onClick: loadAnyway }]}>
              <span className="font-medium">The plan stays as it was.</span> The file cannot be read just now. {problem}
            </Notice>
          )}
      {conflicts > 0 && (
        <Notice banner tone="warning" actions={[{ label: "Compare", onClick: compare }]}>
          The file changed {count(conflicts, "thing")} that you changed too. The plan shows yours until you choose.
        </Notice>
      )}
      <ProgressAnnouncer />
      {dialog === "conflicts" && <ConflictDialog onClose={closeDialog} />}
      {dialog === "run" && <RunHereDialog file={file} onClose={closeDialog} />}
    </>
  );
}

function SyncStatus({ file, parts, live }: { file: FollowedFileInfo; parts?: Parts; live: boolean }) {
  const editor = useEditor();
  const savable = isSavable(file.format);
  const edits = useView(({ state }) => describeEdits(savable ? unsavedEditsOf(state) : editsOf(state)));
  const isCoding = useView(({ state }) => followsCodingTasks(state));
  const Icon = live ? Eye : EyeOff;
  const discard = () => {
    editor.perform(FOLLOW_COMMANDS.discardEdits.run);
    // The button unmounts once there are no edits.
    focusStage(editor);
  };
  return (
    <section
      aria-label="Followed file"
      className="flex flex-wrap items-start gap-x-3 gap-y-2 border-b bg-surface px-4 py-2 print:hidden"
    >
      <p className="flex min-w-0 flex-[1_1_20rem] gap-2">
        <Icon className={`mt-0.5 shrink-0 ${live ? "text-accent-ink" : "text-muted"}`} />
        <span className="min-w-0 wrap-anywhere">
          <span className="font-medium" title={file.path}>
            {live ? "Following" : "Waiting for"} <bdi>{file.name}</bdi>.
          </span>{" "}
          {edits && `Your edits to ${edits} are ${savable ? "not saved yet" : "only in Planvas"}. `}
          <span className="text-muted">
            {savable
              ? !edits && "It is written only when you save."
              : `${whyNoSave(file.formatTitle)}${edits ? "" : " Export makes a copy."}`}
          </span>
        </span>
      </p>
      <div className="-my-1 flex max-w-full flex-wrap items-center gap-1.5 empty:hidden">
        {edits && !savable && (
          <Button small icon={Download} onClick={() => editor.perform(closestExportCommand(file.format).run)}>
            Download a copy
          </Button>
        )}
        {edits && (
          <Button small tone="quiet" onClick={discard}>
            {FOLLOW_COMMANDS.discardEdits.label}
          </Button>
        )}
        <Suspense>{isCoding && <EarlierRunButton fileId={file.id} />}</Suspense>
        {parts && <PartPicker parts={parts} open={(name) => openFollowed(file.id, name)} />}
      </div>
    </section>
  );
}

function describeEdits(locations: readonly EditLocation[]): string {
  const subtasks = new Set(locations.flatMap(({ id }) => id ?? [])).size;
  const plan = locations.some(({ id }) => id === undefined);
  return [plan && "the plan", subtasks > 0 && count(subtasks, "subtask")].filter(Boolean).join(" and ");
}

/** Announces status changes to screen readers, since the cards show them only by colour. */
function ProgressAnnouncer() {
  const { view } = useEditor();
  const [text, setText] = useState("");
  useEffect(
    () =>
      view.subscribe(({ state: { plan, followed } }, { state: before }) => {
        if (!followed || followed.file === before.followed?.file) return;
        setText(describeProgress(withRenamedIds(before.plan, followed.renamed), plan));
      }),
    [view],
  );
  return (
    <p aria-live="polite" className="sr-only">
      {text}
    </p>
  );
}
