import { setLanguage } from "../base/i18n";

// This loads before the rest of the app, so it must import nothing that shows text.

/** Each file is a chunk of its own, which only its readers fetch. */
const CATALOGUES = new Map(
  Object.entries(import.meta.glob<Record<string, string>>("../locales/*.json", { import: "default" })).map(
    ([path, load]) => [path.slice("../locales/".length, -".json".length), load],
  ),
);

export const LANGUAGES = ["en", ...CATALOGUES.keys()];

/** Where Settings keeps the user's choice. Without one, the browser's languages decide. */
const PREFERENCE = "planvas.language";
/** Where the browser will not store the choice, the address holds it, as `?lang=zh-CN`. */
const PARAMETER = "lang";

/** "zh", "zh-SG" and "zh-Hans" are all written as "zh-CN" is, but "zh-TW" is not. */
function isWrittenAlike(one: string, other: string): boolean {
  const [a, b] = [new Intl.Locale(one).maximize(), new Intl.Locale(other).maximize()];
  return a.language === b.language && a.script === b.script;
}

/** Some systems report a name such as "en-US@posix", which `Intl` refuses. */
function browserLocales(names = navigator.languages): string[] {
  return names.flatMap((name) => name.match(/^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-\d{3})?\b/)?.[0] ?? []);
}

/** The first of the browser's languages that Planvas has, or else English. */
export function browserLanguage(names = navigator.languages): string {
  return browserLocales(names).flatMap((locale) => LANGUAGES.filter((tag) => isWrittenAlike(locale, tag)))[0] ?? "en";
}

export function chosenLanguage(): string | undefined {
  try {
    const chosen = new URL(location.href).searchParams.get(PARAMETER) ?? localStorage.getItem(PREFERENCE);
    return LANGUAGES.find((tag) => tag === chosen);
  } catch {
    return undefined;
  }
}

/** It holds from the next load. With no `tag`, the browser's languages decide again. */
export function chooseLanguage(tag: string | undefined): void {
  const address = new URL(location.href);
  address.searchParams.delete(PARAMETER);
  try {
    if (tag) localStorage.setItem(PREFERENCE, tag);
    else localStorage.removeItem(PREFERENCE);
  } catch {
    if (tag) address.searchParams.set(PARAMETER, tag);
  }
  history.replaceState(null, "", address.href);
}

/** If a catalogue cannot be fetched, the page starts in English rather than not at all. */
export async function loadLanguage(): Promise<void> {
  const wanted = chosenLanguage() ?? browserLanguage();
  const messages = await CATALOGUES.get(wanted)?.().catch(() => undefined);
  const tag = messages ? wanted : "en";
  const locale = browserLocales().find((one) => isWrittenAlike(one, tag)) ?? tag;
  setLanguage({ tag, locale, catalogue: new Map(Object.entries(messages ?? {})) });
  document.documentElement.lang = tag;
}
