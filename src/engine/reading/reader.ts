import { msg } from "../../base/messages";
import { ModelFault } from "../../llm/fault";
import type { Model } from "../../llm/model";
import { promptTokens } from "../../llm/prompt";
import type { Note } from "../../plan/document-use";
import { type Condensed, type CondenseOptions, condense, noRoomFault } from "./condense";
import { type Fit, isOptional, type PromptSection, totalTokens, withOptional } from "./prompt-section";
import { MIN_ROOM } from "./sizes";

export interface ReaderOptions extends Omit<CondenseOptions, "model" | "known"> {
  /** The model that takes the notes. Defaults to the model that is asked. */
  noteTaker?: Model;
  /** Notes that were taken earlier, for reuse. */
  notes?: readonly Note[];
}

/** A model and a `Fit` for its prompts, which together condense any material that is too long for its context. */
export interface Reader {
  model: Model;
  fit: Fit;
  /** What the notes in the latest prompt report that they had no room for. */
  leftOut(): string[];
}

/** A prompt may exceed its room by this factor rather than fail. That leaves less for the reply. */
const MAX_OVERFLOW = 1.25;

interface Overflow {
  required: readonly PromptSection[];
  room: number;
  /** The tokens of the prompt without its material. */
  frame: number;
}

class DoesNotFit extends Error {
  constructor(readonly overflow: Overflow) {
    super("The material does not fit.");
  }
}

/**
 * A prompt is built synchronously, while its call holds a slot, but taking notes needs slots of its own. So `fit`
 * aborts the call by throwing, and the returned model catches that, takes the notes and asks again.
 */
export function readerFor(model: Model, { noteTaker = model, notes = [], ...options }: ReaderOptions): Reader {
  const known = new Map(notes.map(({ key, text }) => [key, text]));
  let latest: (Overflow & Condensed) | undefined;

  const fit: Fit = (material, room, compose) => {
    const optional = material.filter(isOptional);
    const required = material.filter((item) => !isOptional(item));
    if (latest?.room === room && areSame(latest.required, required)) {
      return withOptional([...latest.material, ...optional], room, compose);
    }
    latest = undefined;
    const size = promptTokens(compose(required, optional));
    if (size <= room || required.length === 0) return withOptional(material, room, compose);
    const frame = promptTokens(compose([EMPTY_NOTES], optional));
    if (room - frame >= MIN_ROOM) throw new DoesNotFit({ required, room, frame });
    if (size > room * MAX_OVERFLOW) throw noRoomFault(model.name);
    return compose(required, optional);
  };

  const ask: Model["ask"] = async (question) => {
    for (;;) {
      try {
        return await model.ask(question);
      } catch (error) {
        if (!(error instanceof DoesNotFit)) throw error;
        const { required, room, frame } = error.overflow;
        const condensed = await condense(required, room - frame, { ...options, model: noteTaker, known });
        if (frame + totalTokens(condensed.material) > room * MAX_OVERFLOW) throw notesTooLongFault(model.name);
        latest = { ...error.overflow, ...condensed };
      }
    }
  };
  return { model: { ...model, ask }, fit, leftOut: () => latest?.leftOut ?? [] };
}

/** A prompt that holds notes also explains them, which takes room. */
const EMPTY_NOTES: PromptSection = { tag: "notes", title: "", text: "" };

function areSame(sections: readonly PromptSection[], others: readonly PromptSection[]): boolean {
  const isSame = ({ title, text }: PromptSection, index: number) =>
    title === others[index]?.title && text === others[index].text;
  return sections.length === others.length && sections.every(isSame);
}

function notesTooLongFault(model: string): ModelFault {
  return new ModelFault(
    "too-long",
    msg(
      "What this needs from its material does not fit the context of {model}, even as notes. Split it into subtasks that each need less, or use a model with a larger context.",
      { model },
    ),
  );
}

/** The prompt's explanation of the notes in it, if there are any. */
export function notesRemark(shown: readonly PromptSection[]): string | undefined {
  if (!shown.some(({ tag }) => tag === "notes")) return undefined;
  return "Some material was too long to show, so all of it was read in parts that do not overlap. The <notes> hold what those parts have for this task: use every one of them, and add up any subtotals.";
}
