import { useEffect, useRef, useState } from "react";
import { t } from "../../../base/i18n";
import { browserLanguage, chooseLanguage, chosenLanguage, LANGUAGES } from "../../../browser/language";
import { applyLanguage } from "./apply-language";
import { SettingsRow } from "./SettingsRow";

/** As its own readers write it. Chinese is told apart by its script, and not by a country. */
function ownName(tag: string): string {
  const { language, script } = new Intl.Locale(tag).maximize();
  return new Intl.DisplayNames(tag, { type: "language" }).of(language === "zh" ? `${language}-${script}` : tag) ?? tag;
}

/** A new language needs a reload. While the dialog `hasEdits`, that waits until it closes. */
export function LanguageChoice({ hasEdits }: { hasEdits: boolean }) {
  const [chosen, setChosen] = useState(chosenLanguage);
  const isWaiting = useRef(false);
  useEffect(() => () => void (isWaiting.current && applyLanguage()), []);
  const choose = (tag: string | undefined) => {
    chooseLanguage(tag);
    setChosen(tag);
    isWaiting.current = hasEdits;
    if (!hasEdits) void applyLanguage();
  };
  return (
    <SettingsRow
      title={t("Language")}
      hint={
        hasEdits ? t("A new language applies once you save or close Settings.") : t("Changing it reloads the page.")
      }
    >
      {(hintId) => (
        <select
          aria-label={t("Language")}
          aria-describedby={hintId}
          className="field w-auto max-w-full"
          value={chosen ?? ""}
          onChange={({ target }) => choose(target.value || undefined)}
        >
          <option value="">{t("Browser's language ({language})", { language: ownName(browserLanguage()) })}</option>
          {LANGUAGES.map((tag) => (
            <option key={tag} value={tag} lang={tag}>
              {ownName(tag)}
            </option>
          ))}
        </select>
      )}
    </SettingsRow>
  );
}
