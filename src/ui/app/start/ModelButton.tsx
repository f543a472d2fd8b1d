import { useQuery } from "@tanstack/react-query";
import { Cpu } from "lucide-react";
import { useEffect } from "react";
import { t, translate } from "../../../base/i18n";
import { BUILT_IN, modelTitle } from "../../../llm/built-in";
import { percentOf } from "../../../protocol/built-in";
import { Button } from "../../kit/Button";
import { builtInQuery, openSettings, settingsQuery } from "../../settings/models/model-settings";

/** Shows the planner model, or the progress of its download. */
export function ModelButton() {
  const { data, refetch } = useQuery(settingsQuery);
  const settings = data?.settings;
  const download = useQuery(builtInQuery(BUILT_IN)).data?.download;
  const downloading = download !== undefined;
  // The server sets the model when its download is done.
  useEffect(() => (downloading ? () => void refetch() : undefined), [downloading, refetch]);
  return (
    <Button tone="quiet" small icon={Cpu} onClick={openSettings} className="min-w-0 shrink *:truncate">
      {download
        ? t("{what, select, model {Downloading the built-in model} other {Downloading the engine}}, {percent}%", {
            what: download.what,
            percent: percentOf(download),
          })
        : settings?.plannerModel
          ? translate(modelTitle(settings, settings.plannerModel))
          : t("Choose a model")}
    </Button>
  );
}
