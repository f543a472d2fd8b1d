import { useQuery } from "@tanstack/react-query";
import { Cpu, Server } from "lucide-react";
import { useEffect } from "react";
import { t, translate } from "../../../base/i18n";
import { BUILT_IN, modelTitle } from "../../../llm/built-in";
import { percentOf } from "../../../protocol/built-in";
import { Button } from "../../kit/Button";
import { builtInQuery, openSettings, settingsQuery } from "../../settings/models/model-settings";

/** Shows the planner model, or the progress of its download, and how many workers the work goes to. */
export function ModelButton() {
  const { data, refetch } = useQuery(settingsQuery);
  const settings = data?.settings;
  const download = useQuery(builtInQuery(BUILT_IN)).data?.download;
  const downloading = download !== undefined;
  // The server sets the model when its download is done.
  useEffect(() => (downloading ? () => void refetch() : undefined), [downloading, refetch]);
  const model = settings?.plannerModel && translate(modelTitle(settings, settings.plannerModel));
  const count = data?.workers?.list.length;
  const workers =
    count === undefined ? "" : t("{count, plural, =0 {No workers} one {# worker} other {# workers}}", { count });
  return (
    <Button
      tone="quiet"
      small
      icon={workers ? Server : Cpu}
      onClick={openSettings}
      className="min-w-0 shrink *:truncate"
    >
      {download
        ? t("{what, select, model {Downloading the built-in model} other {Downloading the engine}}, {percent}%", {
            what: download.what,
            percent: percentOf(download),
          })
        : [model, workers].filter(Boolean).join(" · ") || t("Choose a model")}
    </Button>
  );
}
