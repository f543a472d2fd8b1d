import { useQuery } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import { useRef } from "react";
import { t } from "../../../base/i18n";
import { SERVICE_TITLES } from "../../../tools/web/settings";
import { Button } from "../../kit/Button";
import { showError } from "../../kit/toast";
import { useModelCanSearch } from "../models/model-settings";
import { openTools } from "./tools-dialog";
import { ONE_CLICK_SERVICES, saveWebSettings, webSettingsQuery } from "./web-settings";

/** One line under the Research mode, which has no sources without a search service. */
export function SearchOffer() {
  const { data: web } = useQuery(webSettingsQuery);
  const canSearch = useModelCanSearch();
  const more = useRef<HTMLButtonElement>(null);
  const search = web?.search;
  return (
    <section aria-label={t("Web search")} className="flex flex-wrap items-center gap-x-2 px-1 pt-1 text-xs text-muted">
      <p aria-live="polite" className="flex grow basis-64 items-start gap-1.5 py-1">
        <Globe className={`mt-px size-3.5 ${search && canSearch ? "text-accent-ink" : ""}`} />
        {!canSearch
          ? t("The built-in model cannot search, so the answer will have no sources.")
          : search
            ? t("Subtasks may search with {service}. Their queries leave this computer.", {
                service: SERVICE_TITLES[search],
              })
            : t("For sources, let subtasks search. Their queries will leave this computer.")}
      </p>
      <div className="ml-auto flex items-center gap-1">
        {canSearch &&
          !search &&
          ONE_CLICK_SERVICES.map((service) => (
            <Button
              key={service}
              small
              onClick={() => {
                // This button is about to unmount, so move the focus off it.
                more.current?.focus();
                saveWebSettings({ search: service }).catch(showError);
              }}
            >
              {t("Use {service}", { service: SERVICE_TITLES[service] })}
            </Button>
          ))}
        <Button ref={more} small tone="quiet" onClick={openTools}>
          {t("Tools…")}
        </Button>
      </div>
    </section>
  );
}
