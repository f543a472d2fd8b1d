import { readdirSync, readFileSync } from "node:fs";
import { type MessageFormatElement, parse, TYPE } from "@formatjs/icu-messageformat-parser";
import type { Extracted } from "./extract";

export type Catalogue = Record<string, string>;
type Message = Extracted["messages"][number];

export const catalogueFile = (tag: string) => `src/locales/${tag}.json`;

export function readCatalogues(): Map<string, Catalogue> {
  const tags = readdirSync("src/locales").map((name) => name.replace(/\.json$/, ""));
  return new Map(tags.map((tag) => [tag, JSON.parse(readFileSync(catalogueFile(tag), "utf8"))]));
}

/** Every element of a message, with those inside its plurals, choices and tags. */
function elementsOf(text: string, { hasValues, hasTags }: Message): MessageFormatElement[] {
  const flatten = (element: MessageFormatElement): MessageFormatElement[] => {
    if ("options" in element)
      return [element, ...Object.values(element.options).flatMap(({ value }) => value.flatMap(flatten))];
    return "children" in element ? [element, ...element.children.flatMap(flatten)] : [element];
  };
  return hasValues ? parse(text, { ignoreTag: !hasTags }).flatMap(flatten) : [{ type: TYPE.literal, value: text }];
}

function namesIn(elements: MessageFormatElement[]): string[] {
  return [
    ...new Set(elements.flatMap((one) => (one.type === TYPE.literal || one.type === TYPE.pound ? [] : one.value))),
  ];
}

function problemOfSource(message: Message): string | undefined {
  if (!message.hasValues && /\{\w+[,}]/.test(message.text)) return "is given no values";
  const names = namesIn(elementsOf(message.text, message));
  const missing = names.find((name) => message.values && !message.values.includes(name));
  // A value is stored with its message, so one that is not shown could be a leak.
  const unused = message.values?.find((name) => !names.includes(name));
  return missing ? `is given no {${missing}}` : unused && `does not use {${unused}}`;
}

function problemOfTranslation(message: Message, translation: string | undefined): string | undefined {
  if (!translation) return "has no translation";
  const [source, translated] = [elementsOf(message.text, message), elementsOf(translation, message)];
  // A language with no plural may leave out a number that only chose between the English forms.
  const choosesOnly = (name: string) =>
    source.every((one) => !("value" in one) || one.value !== name || "options" in one);
  const mayGo = (name: string) => choosesOnly(name) && !source.some(({ type }) => type === TYPE.pound);
  const lost = namesIn(source).find((name) => !namesIn(translated).includes(name) && !mayGo(name));
  const unknown = namesIn(translated).find((name) => !namesIn(source).includes(name));
  if (lost ?? unknown) return `is translated ${lost ? "without" : "with an unknown"} {${lost ?? unknown}}`;
  // Names such as "Markdown" and "Task Master" are the same in every language.
  const hasWords = source.some((one) => one.type === TYPE.literal && /(^|\s)[a-z]{3}/.test(one.value));
  return translation === message.text && hasWords ? "is not translated" : undefined;
}

function tried(check: () => string | undefined): string | undefined {
  try {
    return check();
  } catch (error) {
    return `is not a valid ICU message (${(error as Error).message})`;
  }
}

/** All that would show a reader English words, or a message with a hole in it. */
export function problemsOf({ messages, untranslatable }: Extracted, catalogues: Map<string, Catalogue>): string[] {
  const report = ({ place, text }: { place: string; text: string }, problem?: string) =>
    problem ? [`${place}: ${JSON.stringify(text)} ${problem}`] : [];
  const used = new Set(messages.map(({ text }) => text));
  return [
    ...untranslatable.flatMap((found) => report(found, "cannot be translated")),
    ...messages.flatMap((message) =>
      report(
        message,
        tried(() => problemOfSource(message)),
      ),
    ),
    ...[...catalogues].flatMap(([tag, catalogue]) => [
      ...messages.flatMap((message) => {
        const problem = tried(() => problemOfTranslation(message, catalogue[message.text]));
        return report(message, problem && `${problem} in ${tag}`);
      }),
      ...Object.keys(catalogue).flatMap((text) =>
        report({ place: catalogueFile(tag), text }, used.has(text) ? "" : "is not used"),
      ),
    ]),
  ];
}
