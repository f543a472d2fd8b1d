import { useQuery } from "@tanstack/react-query";
import { t } from "../../../base/i18n";
import { runsOnEngine } from "../../../llm/built-in";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Notice";
import { openSettingsAt, settingsQuery } from "../../settings/models/model-settings";

/** Warns if the configured models cannot measure drift. */
export function DriftNotice() {
  const { data } = useQuery(settingsQuery);
  if (!data) return null;
  const { settings, workers } = data;
  if (workers) {
    return (
      <Notice tone="warning">
        <p className="text-xs leading-5">
          {t("Workers cannot tell when a step goes off topic, so only failed steps are checked.")}
        </p>
      </Notice>
    );
  }
  const onEngine = settings && runsOnEngine(settings, settings.embeddingModel ?? "");
  if (settings?.embeddingModel && !onEngine) return null;
  return (
    <Notice tone="warning">
      <p className="text-xs leading-5">
        {onEngine
          ? t(
              "Telling when a step goes off topic needs an embedding model, and the built-in engine has none. Until then, only failed steps are checked.",
            )
          : t(
              "Telling when a step goes off topic needs an embedding model, and none is set. Until then, only failed steps are checked.",
            )}
      </p>
      <Button small className="mt-1.5" onClick={() => openSettingsAt("roles")}>
        {t("Choose an embedding model")}
      </Button>
    </Notice>
  );
}
