import { useStore } from "zustand";
import { t } from "../../../base/i18n";
import { libraryConnection } from "../../../browser/library-connection";
import { Notice } from "../../kit/Notice";

/** What the start page says about the command that serves it. */
export function ServerNotices() {
  const agentIsIdle = useStore(
    libraryConnection.state,
    ({ passing, status, plans }) =>
      passing &&
      status === "connected" &&
      ![...(plans?.values() ?? [])].some(({ agent, deletedAt }) => agent && !agent.closed && !deletedAt),
  );
  return (
    <div className="mt-6 flex flex-col gap-2 empty:hidden">
      {agentIsIdle && (
        <Notice tone="info">{t("An agent is connected. Ask it for a plan, and that opens here by itself.")}</Notice>
      )}
    </div>
  );
}
