import { currentLanguage } from "../../../base/i18n";
import { foldForSearch, matches, queryWordsOf } from "../../../plan/find";
import { type Command, SECTION_TITLES } from "../../editor/command";

/** A text in the reader's language, with each English message that it translates, since the docs are in English. */
function withEnglish(text: string): string[] {
  const names = [text];
  for (const [key, translation] of currentLanguage().catalogue) {
    if (translation === text) names.push(key.slice(key.indexOf("|") + 1));
  }
  return names.map(foldForSearch);
}

/** The commands that have every word of the query, the closest first. */
export function matchCommands<Row extends Command>(commands: readonly Row[], query: string): Row[] {
  const words = queryWordsOf(query);
  const whole = words.join(" ");
  // In Chinese a word can start anywhere.
  const startsWords = (text: string) =>
    words.every((word) => (/^\p{sc=Han}/u.test(word) ? text.includes(word) : ` ${text}`.includes(` ${word}`)));

  const rankOf = ({ label, section, aliases = "" }: Row) => {
    const labels = withEnglish(label);
    const sections = [section, SECTION_TITLES[section]].map(foldForSearch);
    const everything = [...labels, ...sections, ...withEnglish(aliases)].join(" ");
    return [
      labels.includes(whole),
      // The table lists a section's main command first.
      sections.includes(whole) && labels.some(startsWords),
      labels.some((text) => text.startsWith(whole)),
      labels.some(startsWords),
      startsWords(everything),
      labels.some((text) => matches(query, text)),
    ].indexOf(true);
  };
  return commands
    .map((command) => ({ command, rank: rankOf(command) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ command }) => command);
}
