import { X } from "lucide-react";
import { type KeyboardEvent, lazy, Suspense } from "react";
import { t } from "../../../base/i18n";
import { useEditor } from "../../editor/editor";
import { IconButton } from "../../kit/Button";
import { isPlainEscape } from "../../kit/keys";
import { PanelHeader, SidePanel } from "../../kit/Workspace";
import { exitReplay } from "../../running/timeline/use-past";
import { useVersionComparison } from "./use-comparison";
import { closeVersions } from "./version-commands";

const Versions = lazy(() => import("./Versions").then((module) => ({ default: module.Versions })));

export function VersionsPanel() {
  const editor = useEditor();
  const comparing = useVersionComparison() !== undefined;
  const onKeyDown = (event: KeyboardEvent) => {
    if (!isPlainEscape(event)) return;
    event.stopPropagation();
    if (comparing) exitReplay(editor);
    else closeVersions(editor);
  };
  return (
    <SidePanel label={t("Version history")}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only hears Escape from the controls inside it. */}
      <div className="contents" onKeyDown={onKeyDown}>
        <PanelHeader title={t("Version history")}>
          <IconButton icon={X} label={t("Close")} onClick={() => closeVersions(editor)} />
        </PanelHeader>
        <Suspense>
          <Versions />
        </Suspense>
      </div>
    </SidePanel>
  );
}
