import type { ReactNode } from "react";
import { useStore } from "zustand";
import { t } from "../../base/i18n";
import { libraryConnection } from "../../browser/library-connection";
import { UNKNOWN_BROWSER } from "../../browser/local-server";
import { useRoute } from "../editor/route";
import { ErrorScreen } from "../kit/ErrorScreen";
import { queryClient } from "../kit/query-client";
import { rich } from "../kit/rich";

// What was asked for without the token, or while the server was away, has failed.
libraryConnection.state.subscribe(({ status }, before) => {
  if (status === "connected" && before.status === "lost")
    void queryClient.invalidateQueries({ predicate: ({ state }) => state.status === "error" });
});

/** Without the token nothing can be listed or saved, so the editor would look like an empty library. */
export function TokenGate({ children }: { children: ReactNode }) {
  const isShut = useStore(libraryConnection.state, ({ refusal, plans }) => refusal === UNKNOWN_BROWSER && !plans);
  const isShared = useRoute(({ screen }) => screen === "shared");
  if (!isShut) return children;
  return (
    <ErrorScreen title={t("Open Planvas from its link")}>
      <p role="alert">
        {rich(
          "Your plans are safe on disk, but this browser may not see them yet. Open the link that <code>planvas</code> printed in the terminal, which has <code>#token=</code> in it. To print it again, run <code>planvas</code> or <code>npm start</code>.",
          { code: (text) => <code>{text}</code> },
        )}
        {isShared &&
          ` ${t("If someone sent you this link to a plan, paste it on the start page of your own Planvas.")}`}
      </p>
    </ErrorScreen>
  );
}
