import { Download, Eye, EyeOff, TriangleAlert } from "lucide-react";
import { lazy, Suspense } from "react";
import { useStore } from "zustand";
import { joinTranslated, t, translate } from "../../../base/i18n";
import { acceptTruncatedFile } from "../../../browser/followed-file";
import { libraryConnection } from "../../../browser/library-connection";
import type { FollowedFileInfo } from "../../../engine/journal/followed-file";
import { conflictsOf, editsOf, unsavedEditsOf } from "../../../external/following/edits";
import type { EditLocation } from "../../../formats/write-back/edits";
import { isSavable } from "../../../formats/write-back/savable";
import { useEditor, useView } from "../../editor/editor";
import { focusStage } from "../../editor/stage";
import { Button } from "../../kit/Button";
import { rich } from "../../kit/rich";
import { showError } from "../../kit/toast";
import { PartPicker } from "../../library/import/PartPicker";
import { followsCodingTasks } from "../../running/coding/setup/setup-commands";
import { closestExportCommand, FOLLOW_COMMANDS } from "./follow-commands";
import { followerOf } from "./follower";
import { openFollowed } from "./open-followed";

const EarlierRunButton = lazy(async () => ({
  default: (await import("../../running/coding/setup/EarlierRun")).EarlierRunButton,
}));

/** A followed file's one notice. It says the most pressing of: cannot be read, conflicts, unsaved edits, all is well. */
export function FileStatus({ file }: { file: FollowedFileInfo }) {
  const editor = useEditor();
  const { connectionError, problem, looksTruncated, parts = file.parts } = useStore(followerOf(editor).store);
  // That has a notice of its own.
  const serverIsAway = useStore(libraryConnection.state, ({ status }) => status === "lost");
  const savable = isSavable(file.format);
  const conflicts = useView(({ state }) => conflictsOf(state).length);
  const edits = useView(({ state }) => describeEdits(savable ? unsavedEditsOf(state) : editsOf(state), savable));
  const isCoding = useView(({ state }) => followsCodingTasks(state));
  const isLive = !connectionError && !problem;
  const trouble = joinTranslated([
    connectionError
      ? !serverIsAway && t("Not connected. {cause} Your edits are kept.", { cause: translate(connectionError) })
      : problem &&
        t("The file cannot be read just now, so the plan stays as it was. {cause}", { cause: translate(problem) }),
    conflicts > 0 &&
      t(
        "The file changed {count, plural, one {# thing} other {# things}} that you changed too. The plan shows yours until you choose.",
        { count: conflicts },
      ),
  ]);
  const usual =
    edits || (savable ? t("It is written only when you save.") : t("Planvas never changes it. Export makes a copy."));
  const name = <bdi>{file.name}</bdi>;
  const Icon = conflicts > 0 ? TriangleAlert : isLive ? Eye : EyeOff;
  const discard = () => {
    editor.perform(FOLLOW_COMMANDS.discardEdits.run);
    // The button unmounts once there are no edits.
    focusStage(editor);
  };
  return (
    <section
      aria-label={t("Followed file")}
      data-urgency={conflicts > 0 ? "question" : trouble || edits ? "warning" : "news"}
      className={`flex flex-wrap items-start gap-x-3 gap-y-2 border-b px-4 py-2 print:hidden ${trouble ? "bg-notice-wash" : "bg-surface"}`}
    >
      <p className="flex min-w-0 flex-[1_1_20rem] gap-2">
        <Icon className={`mt-0.5 shrink-0 ${trouble ? "text-notice" : isLive ? "text-accent-ink" : "text-muted"}`} />
        <span className="min-w-0 wrap-anywhere">
          <span className="font-medium" title={file.path}>
            {isLive ? rich("Following {name}.", { name }) : rich("Waiting for {name}.", { name })}
          </span>{" "}
          <span role="status">{trouble}</span>
          {!trouble && <span className={edits ? "" : "text-muted"}>{usual}</span>}
        </span>
      </p>
      <div className="-my-1 flex max-w-full flex-wrap items-center gap-1.5 empty:hidden">
        {looksTruncated && !connectionError && (
          <Button small onClick={() => acceptTruncatedFile(file.id).then(() => focusStage(editor), showError)}>
            {t("Show it anyway")}
          </Button>
        )}
        {conflicts > 0 && (
          <Button small onClick={() => editor.perform(FOLLOW_COMMANDS.compareWithFile.run)}>
            {t("Compare")}
          </Button>
        )}
        {edits && !savable && (
          <Button small icon={Download} onClick={() => editor.perform(closestExportCommand(file.format).run)}>
            {t("Download a copy")}
          </Button>
        )}
        {edits && (
          <Button small tone="quiet" onClick={discard}>
            {FOLLOW_COMMANDS.discardEdits.label}
          </Button>
        )}
        <Suspense>{isCoding && <EarlierRunButton fileId={file.id} />}</Suspense>
        {parts && <PartPicker parts={parts} open={(part) => openFollowed(file.id, part)} />}
      </div>
    </section>
  );
}

function describeEdits(locations: readonly EditLocation[], savable: boolean): string {
  if (locations.length === 0) return "";
  const count = new Set(locations.flatMap(({ id }) => id ?? [])).size;
  const values = {
    count,
    what: count === 0 ? "plan" : locations.some(({ id }) => id === undefined) ? "both" : "subtasks",
  };
  return savable
    ? t(
        "Your edits to {what, select, plan {the plan} both {the plan and } other {}}{count, plural, =0 {} one {# subtask} other {# subtasks}} are not saved yet.",
        values,
      )
    : t(
        "Your edits to {what, select, plan {the plan} both {the plan and } other {}}{count, plural, =0 {} one {# subtask} other {# subtasks}} are only in Planvas, which never changes this file.",
        values,
      );
}
