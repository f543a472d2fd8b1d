import { useId, useState } from "react";
import { t, tc } from "../../../base/i18n";
import { describeError } from "../../../base/text";
import { webAccess } from "../../../browser/web-access";
import { SERVICE_TITLES, serviceSchema, type WebSettings, type WebView } from "../../../tools/web/settings";
import { Notice } from "../../kit/Notice";
import { RadioChip } from "../../kit/RadioChip";
import { Switch } from "../../kit/Switch";
import { useOptimisticValue } from "../../kit/use-optimistic-value";
import { ServiceSetup } from "./ServiceSetup";
import { saveWebSettings } from "./web-settings";

const { relayed } = webAccess;
const CHOICES = ["off", ...serviceSchema.options] as const;

const ABOUT: Record<(typeof CHOICES)[number], string> = {
  off: t("Nothing is searched, so answers have no sources from the web."),
  wikipedia: t("Articles in the query's language, with no account. Queries go to wikipedia.org."),
  tavily: t("The whole web, with no account up to a limit. Queries go to tavily.com."),
  brave: relayed
    ? t("The whole web, with a key. Queries go to brave.com.")
    : t("The whole web, with a key. Brave cannot be reached from a web page, so it needs the planvas command."),
  searxng: relayed
    ? t("Queries go to your own instance, which must offer JSON.")
    : t("Queries go to your own instance, which must offer JSON and allow this site (CORS)."),
};

/** Every choice is saved immediately, so there is no Save button. */
export function WebSection({ saved }: { saved: WebView }) {
  const id = useId();
  const [problem, setProblem] = useState<string>();
  const onError = (error: unknown) => setProblem(describeError(error));
  const [chosen, showChosen] = useOptimisticValue<(typeof CHOICES)[number]>(saved.chosen ?? "off", onError);
  const [readPages, showReadPages] = useOptimisticValue(saved.readPages, onError);
  const [privateAddresses, showPrivateAddresses] = useOptimisticValue(saved.privateAddresses, onError);

  const save = (update: WebSettings) => {
    setProblem(undefined);
    return saveWebSettings(update);
  };

  return (
    <section className="flex flex-col gap-3">
      <h3 id={id} className="font-semibold">
        {t("Web search")}
      </h3>
      <div role="radiogroup" aria-labelledby={id} aria-describedby={`${id}-about`} className="flex flex-wrap gap-1.5">
        {CHOICES.map((choice) => (
          <RadioChip
            key={choice}
            name="search"
            checked={choice === chosen}
            onChange={() => showChosen(choice, save({ search: choice }))}
          >
            {choice === "off" ? tc("search", "Off") : SERVICE_TITLES[choice]}
          </RadioChip>
        ))}
      </div>
      <p id={`${id}-about`} aria-live="polite" className="-mt-1 text-xs text-muted">
        {ABOUT[chosen]}
      </p>
      {chosen !== "off" && (relayed || chosen !== "brave") && (
        <ServiceSetup key={chosen} service={chosen} saved={saved} />
      )}
      {relayed ? (
        <div className="flex flex-col gap-1">
          <Switch
            label={t("Read web pages")}
            hint={t("Subtasks may read any page or PDF whose address the model gives.")}
            value={readPages}
            onChange={(on) => showReadPages(on, save({ readPages: on }))}
          />
          {readPages && (
            <Switch
              label={t("Allow private addresses")}
              hint={t(
                "This computer and its network too. A page that is read could talk the model into looking there.",
              )}
              value={privateAddresses}
              onChange={(on) => showPrivateAddresses(on, save({ privateAddresses: on }))}
            />
          )}
        </div>
      ) : (
        <p className="text-xs text-muted">
          {t("To let subtasks read whole pages too, start Planvas with the planvas command.")}
        </p>
      )}
      {problem && <Notice tone="error">{problem}</Notice>}
    </section>
  );
}
