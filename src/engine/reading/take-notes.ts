import { msg } from "../../base/messages";
import { quote } from "../../base/text";
import { ModelFault } from "../../llm/fault";
import type { Model, Question } from "../../llm/model";
import { estimateTokens, promptTokens } from "../../llm/prompt";
import type { Note } from "../../plan/document-use";
import { digest } from "../journal/fingerprint";
import { notesPrompt, type Purpose } from "./notes-prompt";
import { partsOf } from "./parts";
import { type PromptSection, stripEchoedTag, totalTokens } from "./prompt-section";
import { MIN_ROOM } from "./sizes";

export interface NoteOptions extends Purpose, Pick<Question, "signal" | "onSetback"> {
  model: Model;
  /** The cache of notes, by key. New notes are added to it. */
  known: Map<string, string>;
  /** Called with each note that is used, new or cached, so that it can be stored. */
  onNote?(note: Note): void;
}

/** The model has less room than the part needs. */
export class PartTooLong extends Error {
  constructor(readonly room: number) {
    super("The part does not fit.");
  }
}

const WORDS_PER_TOKEN = 0.6;
/** If the notes on a quarter of a part are still cut off, halving again is unlikely to help. */
const MAX_HALVINGS = 2;

/** The notes on one part, in about `tokens` at most. */
export async function takeNotes(
  part: readonly PromptSection[],
  { title, tokens }: { title: string; tokens: number },
  options: NoteOptions,
): Promise<string> {
  const notesOn = async (material: readonly PromptSection[], halvings: number): Promise<string> => {
    // The key omits the length and the model, so that notes stay reusable when either changes.
    const key = digest([options.goal, options.task, material.map(({ tag, title, text }) => [tag, title, text])]);
    const size = totalTokens(material);
    let text = options.known.get(key);
    if (text === undefined) {
      const reply = await ask(material, Math.ceil(tokens * WORDS_PER_TOKEN), options);
      const half = Math.ceil(size * 0.6);
      if (reply.text && !reply.cutOff) text = reply.text;
      else if (halvings === MAX_HALVINGS || half < MIN_ROOM) throw unusableNotesFault(title, reply);
      else {
        // Truncated notes would silently lose the end of the part, so read it again in halves.
        const texts = [];
        for (const smaller of partsOf(material, half)) texts.push(await notesOn(smaller, halvings + 1));
        text = texts.join("\n");
      }
    }
    options.known.set(key, text);
    // Notes that are nearly as long as their part are not stored, or a retry would reuse them and make no progress.
    if (halvings === 0 && estimateTokens(text) < size * 0.8) options.onNote?.({ key, title, text });
    return text;
  };
  return notesOn(part, 0);
}

async function ask(part: readonly PromptSection[], words: number, options: NoteOptions) {
  const { model, signal, onSetback } = options;
  const prompt = notesPrompt(options, part, words, model.small);
  const { text, cutOff } = await model.ask({
    purpose: "notes",
    signal,
    onSetback,
    prompt(room) {
      if (promptTokens(prompt) > room) throw new PartTooLong(room);
      return prompt;
    },
  });
  return { text: stripEchoedTag(text).trim(), cutOff };
}

function unusableNotesFault(title: string, { cutOff }: { cutOff: boolean }): ModelFault {
  const message = cutOff
    ? msg("The model's notes on {title} were cut off. Retry, or use another model.", { title: quote(title) })
    : msg("The model's notes on {title} were empty. Retry, or use another model.", { title: quote(title) });
  return new ModelFault("unreadable", message);
}
