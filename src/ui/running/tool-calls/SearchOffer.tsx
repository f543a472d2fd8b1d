import { useQuery } from "@tanstack/react-query";
import { GlobeOff } from "lucide-react";
import { useMemo } from "react";
import { t } from "../../../base/i18n";
import { webAccess } from "../../../browser/web-access";
import { SERVICE_TITLES, type ServiceName } from "../../../tools/web/settings";
import { addSearchToResearch, previewWebUse } from "../../../tools/web/web-use-preview";
import { focusPanel } from "../../editor/controls";
import { type Editor, useEditor, useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Menu } from "../../kit/Menu";
import { queryClient } from "../../kit/query-client";
import { openSettings, useModelCanSearch } from "../../settings/models/model-settings";
import { openTools } from "../../settings/tools/tools-dialog";
import { ONE_CLICK_SERVICES, saveWebSettings, webSettingsQuery } from "../../settings/tools/web-settings";
import { searchNeedOf } from "./search-need";

/** Whether the open plan needs web search and would run without it. */
function useLacksSearch(): boolean {
  const state = useView((view) => (view.past ? undefined : view.state));
  const need = useMemo(() => state && searchNeedOf(state), [state]);
  const { data: web } = useQuery(webSettingsQuery);
  const canSearch = useModelCanSearch();
  if (!need || !web) return false;
  return need === "words" || !canSearch || !web.search;
}

/** A problem with its fix, for a plan that needs web search and has none. With search on, `WebUseNote` takes over. */
export function SearchOffer({ textOnly }: { textOnly?: boolean }) {
  const canSearch = useModelCanSearch();
  if (!useLacksSearch()) return null;
  return (
    <section aria-label={t("Web search")} className="flex items-start gap-2 rounded-lg border px-2.5 py-2">
      <GlobeOff className="mt-0.5 text-notice" />
      <div className="flex min-w-0 flex-1 flex-col items-start gap-1.5">
        <p>
          {canSearch
            ? t("This plan needs facts from the web, but it cannot search yet. Searches leave this computer.")
            : t("This plan needs facts from the web, but the built-in model cannot search.")}
        </p>
        {textOnly ? null : canSearch ? (
          <TurnOnSearch />
        ) : (
          <Button small onClick={() => openSettings()}>
            {t("Choose another model")}
          </Button>
        )}
      </div>
    </section>
  );
}

function TurnOnSearch() {
  const editor = useEditor();
  const chosen = useQuery(webSettingsQuery).data?.search;
  const offer = (service: ServiceName) => ({
    label: t("Search with {service}", { service: SERVICE_TITLES[service] }),
    onSelect: () => editor.perform(() => enableSearch(editor, service)),
  });
  if (chosen) {
    const { label, onSelect } = offer(chosen);
    return (
      <Button small onClick={onSelect}>
        {label}
      </Button>
    );
  }
  return (
    <Menu items={[...ONE_CLICK_SERVICES.map(offer), { label: t("Another service…"), onSelect: openTools }]}>
      <Button small>{t("Turn on search")}</Button>
    </Menu>
  );
}

/** Turns a search service on. If no subtask has search yet, gives the web tools to those that gather information. */
async function enableSearch(editor: Editor, service: ServiceName): Promise<void> {
  await saveWebSettings({ search: service });
  const names = webAccess.tools(await queryClient.ensureQueryData(webSettingsQuery)).map(({ name }) => name);
  if (!previewWebUse(editor.live.state)?.searching.length) await editor.edit(addSearchToResearch(names));
  // The offer's button has gone with the offer.
  await focusPanel();
}
