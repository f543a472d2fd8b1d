import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { joinTranslated, t, translate } from "../../../base/i18n";
import { pendingAppends } from "../../../browser/agent-journal";
import { libraryConnection } from "../../../browser/library-connection";
import { mirrorState } from "../../../browser/unsaved-mirror";
import { Notice } from "../../kit/Notice";
import { showError } from "../../kit/toast";
import { downloadUnsavedWork } from "./downloads";
import { useUnsavedWork } from "./queries";

/** Another command takes over the port well within this time, so shorter outages are not reported. */
const GRACE_MS = 500;

function describeOutage(stoppedRun = false): string {
  return stoppedRun
    ? t(
        "The local Planvas server does not answer, so this page cannot go on with the run. Start it again, and this page reconnects by itself.",
      )
    : t("The local Planvas server does not answer. Start it again, and this page reconnects by itself.");
}

function describeKeeping(hasUnsaved: boolean, onlyInMemory: boolean): string {
  if (hasUnsaved)
    return onlyInMemory
      ? t("Your changes are kept in this tab until then.")
      : t("Your changes are kept in this browser until then.");
  return onlyInMemory
    ? t("You can go on editing: changes are kept in this tab until then.")
    : t("You can go on editing: changes are kept in this browser until then.");
}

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
  const download = { label: t("Download my work"), onClick: () => downloadUnsavedWork().catch(showError) };
  return (
    <Notice
      banner
      urgent={stoppedRun}
      tone={atRisk ? "warning" : "info"}
      actions={[onlyInMemory && hasUnsaved && download]}
    >
      <span className="font-medium">{t("Not connected.")}</span>{" "}
      {joinTranslated([
        refusal ? translate(refusal) : describeOutage(stoppedRun),
        hasUnsent
          ? t("What you did since is kept, and shows once it is sent.")
          : describeKeeping(hasUnsaved, onlyInMemory),
        atRisk && t("Keep this tab open."),
      ])}
    </Notice>
  );
}
