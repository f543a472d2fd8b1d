import { useEffect, useState } from "react";
import { useStore } from "zustand";
import type { FollowedFileInfo } from "../../../engine/journal/followed-file";
import { describeProgress } from "../../../external/following/describe-conflict";
import { withRenamedIds } from "../../../external/following/renaming";
import { useEditor, useView } from "../../editor/editor";
import { ConflictDialog } from "./ConflictDialog";
import { FileStatus } from "./FileStatus";
import { followerOf } from "./follower";
import { RunHereDialog } from "./RunHereDialog";

/** Shows the sync status of the plan and its file, and watches the file while mounted. */
export function FollowNotice() {
  const file = useView(({ state }) => state.followed?.file);
  return file ? <Following file={file} /> : null;
}

function Following({ file }: { file: FollowedFileInfo }) {
  const editor = useEditor();
  const follower = followerOf(editor);
  const dialog = useStore(follower.store, (following) => following.dialog);
  useEffect(() => {
    const unmounted = new AbortController();
    follower.follow(file.id, unmounted.signal);
    return () => unmounted.abort();
  }, [follower, file.id]);
  const closeDialog = () => follower.store.setState({ dialog: undefined });

  return (
    <>
      <FileStatus file={file} />
      <ProgressAnnouncer />
      {dialog === "conflicts" && <ConflictDialog onClose={closeDialog} />}
      {dialog === "run" && <RunHereDialog file={file} onClose={closeDialog} />}
    </>
  );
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
