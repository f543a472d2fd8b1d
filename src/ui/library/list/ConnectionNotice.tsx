import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { pendingAppends } from "../../../browser/agent-journal";
import { libraryConnection } from "../../../browser/library-connection";
import { mirrorState } from "../../../browser/unsaved-mirror";
import { Notice } from "../../kit/Notice";
import { showError } from "../../kit/toast";
import { downloadUnsavedWork } from "./downloads";
import { useUnsavedWork } from "./queries";

/** Another command takes over the port well within this time, so shorter outages are not reported. */
const GRACE_MS = 500;

/** Mount this while the local server is away. `stoppedRun` says that this has ended the open plan's run in this tab. */
export function ConnectionNotice({ stoppedRun }: { stoppedRun?: boolean }) {
  const refusal = useStore(libraryConnection.state, (connection) => connection.refusal);
  const hasUnsent = useStore(pendingAppends, ({ count }) => count > 0);
  const onlyInMemory = useStore(mirrorState, ({ failing }) => failing);
  const hasUnsaved = useUnsavedWork().length > 0;
  const [pastGrace, setPastGrace] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setPastGrace(true), GRACE_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!pastGrace) return null;
  const atRisk = hasUnsent || onlyInMemory;
  const download = { label: "Download my work", onClick: () => downloadUnsavedWork().catch(showError) };
  return (
    <Notice
      banner
      urgent={stoppedRun}
      tone={atRisk ? "warning" : "info"}
      actions={[onlyInMemory && hasUnsaved && download]}
    >
      <span className="font-medium">Not connected.</span>{" "}
      {refusal ??
        `The local Planvas server does not answer${stoppedRun ? ", so this page cannot go on with the run" : ""}. Start it again, and this page reconnects by itself.`}{" "}
      {hasUnsent
        ? "What you did since is kept, and shows once it is sent."
        : `${hasUnsaved ? "Your changes are" : "You can go on editing: changes are"} kept in this ${onlyInMemory ? "tab" : "browser"} until then.`}
      {atRisk && " Keep this tab open."}
    </Notice>
  );
}
