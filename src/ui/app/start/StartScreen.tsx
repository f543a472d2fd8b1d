import { FilePlus2, FileUp, Settings } from "lucide-react";
import { lazy, Suspense, useEffect, useRef } from "react";
import { t } from "../../../base/i18n";

import { isServedLocally } from "../../../browser/local-server";

import { navigate, START_LINK, useRoute } from "../../editor/route";
import { Button, IconButton } from "../../kit/Button";
import { DocumentDrop } from "../../kit/FileDrop";
import { Logo } from "../../kit/Logo";
import { Notice } from "../../kit/Notice";

import { showError } from "../../kit/toast";
import { useLiveLibrary } from "../../library/list/queries";

import { goalDocumentQueue } from "../../planning/background/goal-attachments";
import { openSettings } from "../../settings/models/model-settings";

import { GoalBox } from "./GoalBox";
import { followServedFile, importServedFile, openFiles, startBlank, useImport } from "./new-plans";
import { useLaterParts } from "./use-later-parts";

const ServerNotices = lazy(async () => ({
  default: (await import("../../external/agent/ServerNotices")).ServerNotices,
}));

export function StartScreen() {
  const later = useLaterParts();
  const picker = useRef<HTMLInputElement>(null);
  const importError = useImport(({ error }) => error);
  const route = useRoute();
  useLiveLibrary();
  useEffect(() => {
    if (route.screen !== "served-file") return;
    navigate(START_LINK);
    void (route.id ? followServedFile(route.id) : importServedFile());
  }, [route]);

  return (
    <div className="min-h-dvh">
      <title>Planvas</title>
      <header className="flex h-12 items-center gap-1 pr-2 pl-3">
        <Logo />
        <span className="flex-1 pl-1 text-[15px] font-semibold tracking-tight">Planvas</span>
        <Button tone="quiet" icon={FilePlus2} iconOnlyWhenNarrow onClick={() => startBlank().catch(showError)}>
          {t("Start blank")}
        </Button>
        <Button tone="quiet" icon={FileUp} onClick={() => picker.current?.click()}>
          {t("Import")}
        </Button>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            const [file] = target.files ?? [];
            // Cleared, or choosing the same file again would do nothing.
            if (file) void openFiles([file]).finally(() => (target.value = ""));
          }}
        />
        <IconButton icon={Settings} label={t("Settings")} onClick={openSettings} />
      </header>
      <main className="mx-auto max-w-3xl px-4 pt-[6vh] pb-24">
        {later && <later.Activity />}
        <h1 className="text-center text-[28px] leading-9 font-semibold tracking-tight sm:text-[34px] sm:leading-10">
          {t("What do you want done?")}
        </h1>
        <p className="mx-auto mt-2.5 mb-8 max-w-md text-center text-[15px] leading-6 text-balance text-muted">
          {t("Planvas splits it into subtasks. You edit and approve the plan, then watch it run.")}
        </p>
        {importError && (
          <div className="mb-3">
            <Notice tone="error">{importError}</Notice>
          </div>
        )}
        <DocumentDrop onFiles={goalDocumentQueue.add}>
          <GoalBox />
        </DocumentDrop>
        <Suspense>{later && isServedLocally() && <ServerNotices />}</Suspense>
        {later && <later.PlansAndExamples />}
      </main>
    </div>
  );
}
