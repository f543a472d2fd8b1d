import { lazy, Suspense, useDeferredValue } from "react";
import { isServedLocally } from "../../browser/local-server";
import { useRoute } from "../editor/route";
import { FileDrop } from "../kit/FileDrop";
import { preload } from "../kit/preload";
import { Toaster } from "../kit/toast";
import { LinkOpener } from "../library/sharing/LinkOpener";
import { usePastedLink } from "../library/sharing/use-pasted-link";
import { useSettingsDialog } from "../settings/models/model-settings";
import { useToolsDialog } from "../settings/tools/tools-dialog";
import { ErrorBoundary } from "./ErrorBoundary";
import { openFiles } from "./start/new-plans";
import { usePlanning } from "./start/planning";
import { StartScreen } from "./start/StartScreen";
import { StorageNotice } from "./start/StorageNotice";
import { TokenGate } from "./TokenGate";

const editorModule = preload(() => import("./EditorScreen"));
const planningModule = preload(() => import("./start/PlanningScreen"));
const settingsModule = preload(() => import("./settings/SettingsDialog"));
const toolsModule = preload(() => import("../settings/tools/ToolsDialog"));
const EditorScreen = lazy(async () => ({ default: (await editorModule()).EditorScreen }));
const PlanningScreen = lazy(async () => ({ default: (await planningModule()).PlanningScreen }));
const SettingsDialog = lazy(async () => ({ default: (await settingsModule()).SettingsDialog }));
const ToolsDialog = lazy(async () => ({ default: (await toolsModule()).ToolsDialog }));

// Only a page served by the local server can receive agents' plans, so other pages do not load this code.
if (isServedLocally())
  void import("../external/agent/agent-requests").then(({ watchAgentRequests }) => watchAgentRequests());

export function App() {
  // Deferred, so that one screen stays up until the next is ready.
  const route = useDeferredValue(useRoute());
  const planning = useDeferredValue(usePlanning(({ progress }) => progress));
  const settingsOpen = useDeferredValue(useSettingsDialog(({ open }) => open));
  const toolsOpen = useToolsDialog(({ open }) => open);
  usePastedLink();

  return (
    <ErrorBoundary>
      <TokenGate>
        <Suspense>
          {route.screen === "plan" ? (
            <EditorScreen planKey={route.key} />
          ) : route.screen === "shared" ? (
            <LinkOpener key={route.packed} packed={route.packed} />
          ) : planning ? (
            <PlanningScreen {...planning} />
          ) : (
            <StartScreen />
          )}
        </Suspense>
        <Suspense>{settingsOpen && <SettingsDialog />}</Suspense>
        <Suspense>{toolsOpen && <ToolsDialog />}</Suspense>
        <StorageNotice />
        <FileDrop onFiles={openFiles} />
        <Toaster />
      </TokenGate>
    </ErrorBoundary>
  );
}
