import { useQuery } from "@tanstack/react-query";
import { FilePlus2, FileUp, Settings } from "lucide-react";
import { lazy, Suspense, useEffect, useRef } from "react";
import { useStore } from "zustand";
import { isServedLocally } from "../../../browser/local-server";
import { moveState } from "../../../browser/move-state";
import { navigate, START_LINK, useRoute } from "../../editor/route";
import { Button, IconButton } from "../../kit/Button";
import { DocumentDrop } from "../../kit/FileDrop";
import { Logo } from "../../kit/Logo";
import { Notice } from "../../kit/Notice";
import { preload } from "../../kit/preload";
import { showError } from "../../kit/toast";
import { useLiveLibrary } from "../../library/list/queries";
import { Templates } from "../../library/templates/Templates";
import { goalDocumentQueue } from "../../planning/background/goal-attachments";
import { openSettings } from "../../settings/models/model-settings";
import { ExampleGallery } from "./ExampleGallery";
import { GoalBox } from "./GoalBox";
import { followServedFile, importFile, importServedFile, openFiles, startBlank, useImport } from "./new-plans";

const ServerNotices = lazy(async () => ({
  default: (await import("../../external/agent/ServerNotices")).ServerNotices,
}));
const MoveNotice = lazy(async () => ({ default: (await import("../../library/list/MoveNotice")).MoveNotice }));

// Also preloaded, as the server may have ended by the time that the user leaves a plan for the start page.
const listsModule = preload(async () => {
  const [{ Activity }, { Library }] = await Promise.all([
    import("../../library/list/Activity"),
    import("../../library/list/Library"),
  ]);
  return { Activity, Library };
});

/** Loaded beside the plans, once the goal box is up. Not with `lazy`, whose Suspense would hold them back for 300 ms. */
const listsQuery = {
  queryKey: ["lists"],
  queryFn: listsModule,
  staleTime: Infinity,
  gcTime: Infinity,
  throwOnError: true,
};

export function StartScreen() {
  const { data: lists } = useQuery(listsQuery);
  const hasMoveNews = useStore(moveState, ({ left, stuck, offered, moved }) =>
    Boolean(left || stuck.length || offered || moved),
  );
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
          Start blank
        </Button>
        <Button tone="quiet" icon={FileUp} onClick={() => picker.current?.click()}>
          Import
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
        <IconButton icon={Settings} label="Settings" onClick={openSettings} />
      </header>
      <main className="mx-auto max-w-3xl px-4 pt-[6vh] pb-24">
        {lists && <lists.Activity />}
        <h1 className="text-center text-[28px] leading-9 font-semibold tracking-tight sm:text-[34px] sm:leading-10">
          What do you want done?
        </h1>
        <p className="mx-auto mt-2.5 mb-8 max-w-md text-center text-[15px] leading-6 text-balance text-muted">
          Planvas splits it into subtasks. You fix the plan and approve it, then watch it run in parallel.
        </p>
        {importError && (
          <div className="mb-3">
            <Notice tone="error">{importError}</Notice>
          </div>
        )}
        <DocumentDrop onFiles={goalDocumentQueue.add}>
          <GoalBox />
        </DocumentDrop>
        <Suspense>{isServedLocally() && <ServerNotices />}</Suspense>
        <ExampleGallery />
        <Templates />

        <section aria-labelledby="library" className="mt-6 flex flex-col gap-2">
          <h2 id="library" className="caption pl-1">
            Your plans
          </h2>
          <Suspense>{hasMoveNews && <MoveNotice />}</Suspense>
          {lists && <lists.Library importFile={importFile} />}
        </section>
      </main>
    </div>
  );
}
