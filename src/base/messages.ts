import { english, type Values } from "./format-message";

// Errors and stored text are always English, so that no prompt, fingerprint, file or script depends on the reader's
// language. Each such sentence also has a code and values, from which a page writes it again in its own language.
// They are looked up by the English text, and travel beside it to the journal or to another process.

/** `code` is the English ICU message, as in gettext, so a message that no catalogue has any more can still be read. */
export interface Message {
  code: string;
  values?: Values;
}

/** The code of messages that were put one after another. */
export const JOINED = "joined";

/** Past these limits a message is shown in English. They bound the memory of a process that runs for months. */
const MAX_KNOWN = 20_000;
const MAX_LENGTH = 16_000;

const known = new Map<string, Message>();

function remember(message: Message): string {
  const { code, values } = message;
  const text = code === JOINED ? partsOf(message).join(`${values?.separator}`) : english(code, values);
  if (text.length > MAX_LENGTH) return text;
  known.delete(text);
  known.set(text, message);
  if (known.size > MAX_KNOWN) known.delete(known.keys().next().value as string);
  return text;
}

export function partsOf({ values }: Message): readonly string[] {
  return Array.isArray(values?.parts) ? values.parts : [];
}

/** English text for an error, a journal or another process, which `translate` can turn into the reader's language. */
export function msg(code: string, values?: Values): string {
  return remember(values ? { code, values } : { code });
}

/** Joins sentences or lines, of which some came from `msg`, so that each can still be translated. Skips empty ones. */
export function joinMessages(all: readonly (string | false | undefined)[], separator = " "): string {
  const parts = all.filter((part): part is string => Boolean(part));
  if (parts.length < 2 || !parts.some(messageFor)) return parts.join(separator);
  return remember({ code: JOINED, values: { parts, separator } });
}

/** At most `max` items for a list in a message. If there are more, the last one says how many. */
export function atMost(items: readonly string[], max = 4): readonly string[] {
  if (items.length <= max) return items;
  return [...items.slice(0, max - 1), msg("{count, number} more", { count: items.length - max + 1 })];
}

export function messageFor(text: string): Message | undefined {
  return text.length > MAX_LENGTH ? undefined : known.get(text);
}

/** The code and values of each text in `data` that came from `msg`, to store or send with it. */
export function messagesIn(data: unknown): Message[] {
  const found = new Set<Message>();
  const search = (value: unknown): void => {
    if (typeof value === "string") {
      const message = messageFor(value);
      if (message && !found.has(message) && found.add(message)) search(message.values);
    } else if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value)) {
      for (const inner of Object.values(value)) search(inner);
    }
  };
  search(data);
  return [...found];
}

/** `data` with its `messages`, if it has any. */
export function withMessages<Data extends object>(data: Data): Data & { messages?: Message[] } {
  const messages = messagesIn(data);
  return messages.length > 0 ? { ...data, messages } : data;
}

/** Takes in the messages that came with an entry or a reply. */
export function addMessages(messages: Iterable<Message> = []): void {
  for (const message of messages) {
    try {
      remember(message);
    } catch {
      // It is damaged, so its English text is shown as it was stored.
    }
  }
}
