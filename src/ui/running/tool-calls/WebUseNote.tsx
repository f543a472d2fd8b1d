import { useQuery } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import { useMemo } from "react";
import { joinTranslated, t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { quote } from "../../../base/text";
import { type Subtask, shownTitleOf } from "../../../plan/schema";
import { SERVICE_TITLES, type WebView } from "../../../tools/web/settings";
import { previewWebUse, type WebUsePreview } from "../../../tools/web/web-use-preview";
import { useView } from "../../editor/editor";
import { useModelCanSearch } from "../../settings/models/model-settings";
import { webSettingsQuery } from "../../settings/tools/web-settings";

/** Before approval, says what the run will send to the web, if anything. It has no control. */
export function WebUseNote() {
  const state = useView((view) => (view.past ? undefined : view.state));
  const preview = useMemo(() => state && previewWebUse(state), [state]);
  const { data: web } = useQuery(webSettingsQuery);
  const text = useModelCanSearch() && preview && web && describeWebUse(preview, web);
  if (!text) return null;
  return (
    <p role="note" aria-label={t("Use of the web")} className="flex items-start gap-2 text-xs text-muted wrap-anywhere">
      <Globe className="mt-px size-3.5" />
      {text}
    </p>
  );
}

function describeWebUse({ searching, reading }: WebUsePreview, { search, readPages, searxngUrl = "" }: WebView) {
  const named = (subtasks: Subtask[]) => atMost(subtasks.map((subtask) => quote(shownTitleOf(subtask))));
  const service = search === "searxng" ? `SearXNG (${searxngUrl})` : search && SERVICE_TITLES[search];
  return joinTranslated([
    service &&
      searching.length > 0 &&
      t("{names} will search with {service}. The searches leave this computer.", { names: named(searching), service }),
    readPages &&
      reading.length > 0 &&
      t("{names} will open web pages that the model chooses.", { names: named(reading) }),
  ]);
}
