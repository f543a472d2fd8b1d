import pLimit from "p-limit";
import { msg } from "../../base/messages";
import { excerpt } from "../../base/text";
import { ModelFault } from "../../llm/fault";
import { promptTokens } from "../../llm/prompt";
import { isEmptyNotes, leftOutOf, notesPrompt } from "./notes-prompt";
import { partsOf } from "./parts";
import { type PromptSection, tokensOf, totalTokens } from "./prompt-section";
import { MIN_ROOM, notesTokens, partTokens } from "./sizes";
import { type NoteOptions, PartTooLong, takeNotes } from "./take-notes";

export interface CondenseOptions extends NoteOptions {
  /** How many parts are read at once. By default one. */
  slots?: number;
  /** Receives a progress message for the user after each part. */
  onProgress?(status: string): void;
}

export interface Condensed {
  material: PromptSection[];
  /** What the notes report that they had no room for. */
  leftOut: string[];
}

/** The share of the room that uncondensed material may take, leaving the rest for notes. */
const MAX_WHOLE_SHARE = 0.75;
/** A stage has stalled if its notes are longer than this share of its input. */
const STALL_RATIO = 0.85;

/**
 * Shrinks material to at most `room` tokens, if possible. Whatever fits stays whole. The rest is split into parts and a
 * model takes notes on each, then notes on those notes, stage by stage until they fit.
 */
export async function condense(
  material: readonly PromptSection[],
  room: number,
  options: CondenseOptions,
): Promise<Condensed> {
  const whole = sectionsToKeepWhole(material, room);
  const rest = material.filter((item) => !whole.has(item));
  const target = room - totalTokens([...whole]);
  for (let readerRoom = Number.POSITIVE_INFINITY; ; ) {
    try {
      const { material: notes, leftOut } = await condenseInStages(rest, target, readerRoom, options);
      return { material: [...notes, ...material.filter((item) => whole.has(item))], leftOut };
    } catch (error) {
      // A model's room is known only once it is called, and can turn out to be smaller in the middle of a stage.
      if (!(error instanceof PartTooLong)) throw error;
      if (error.room >= readerRoom) throw noRoomFault(options.model.name);
      readerRoom = error.room;
    }
  }
}

/** The sections to leave whole, by priority. Of a level that does not fit, only items within an equal share stay. */
function sectionsToKeepWhole(material: readonly PromptSection[], room: number): Set<PromptSection> {
  const rankOf = ({ priority, tag }: PromptSection) => (priority === "high" ? 0 : tag === "document" ? 2 : 1);
  const whole = new Set<PromptSection>();
  let used = 0;
  for (const rank of [0, 1, 2]) {
    const items = material.filter((item) => rankOf(item) === rank).map((item) => ({ item, size: tokensOf(item) }));
    const limit = Math.min(room * MAX_WHOLE_SHARE, room - MIN_ROOM);
    const allFit = items.reduce((sum, { size }) => sum + size, used) <= limit;
    for (const { item, size } of items.sort((a, b) => a.size - b.size)) {
      const share = (limit - used) / (material.length - whole.size);
      if (!allFit && size > share) break;
      whole.add(item);
      used += size;
    }
  }
  return whole;
}

/** Notes, with the titles of the first and last original sections that they cover. */
type Notes = PromptSection & { covers?: [first: string, last: string] };

async function condenseInStages(
  material: readonly PromptSection[],
  target: number,
  readerRoom: number,
  options: CondenseOptions,
): Promise<Condensed> {
  const { model, slots = 1, onProgress } = options;
  const tokens = partTokens(readerRoom, promptTokens(notesPrompt(options, [], 10_000, model.small)), model.small);
  if (tokens < MIN_ROOM) throw noRoomFault(model.name);
  const leftOut = new Set<string>();
  let current: Notes[] = [...material];
  for (let stage = 1, stalls = 0; totalTokens(current) > target && stalls < 2; stage++) {
    const parts = partsOf(current, tokens);
    const length = notesTokens(Math.min(tokens, totalTokens(current)), parts.length, target);
    let done = 0;
    const report = () => onProgress?.(progressText(stage, done, parts.length));
    report();
    const notes = await inParallel(parts, slots, async (part): Promise<Notes> => {
      const covers = coveredBy(part);
      const title = covers[0] === covers[1] ? covers[0] : covers.map((end) => excerpt(end, 58)).join(" … ");
      const text = await takeNotes(part, { title, tokens: length }, options);
      done++;
      report();
      return { tag: "notes", title, text, covers };
    });
    for (const what of notes.flatMap(({ text }) => leftOutOf(text))) leftOut.add(what);
    const useful = notes.filter(({ text }) => !isEmptyNotes(text));
    if (useful.length === 0) return { material: [NOTHING_FOUND], leftOut: [...leftOut] };
    if (totalTokens(useful) > totalTokens(current) * STALL_RATIO) stalls++;
    current = useful;
  }
  return { material: current.map(({ covers: _, ...item }) => item), leftOut: [...leftOut] };
}

function progressText(stage: number, done: number, total: number): string {
  return stage === 1
    ? msg(
        "Reading material that is too long to take in at once: {done} of {total, plural, one {# part} other {# parts}} done.",
        { done, total },
      )
    : msg("Condensing its notes: {done} of {total, plural, one {# part} other {# parts}} done.", { done, total });
}

const NOTHING_FOUND: PromptSection = {
  tag: "notes",
  title: "The material that is not shown",
  text: "All of it was read, and nothing in it bears on this task.",
};

function coveredBy(part: readonly Notes[]): [string, string] {
  const [first, last] = [part[0], part.at(-1)];
  return [first?.covers?.[0] ?? first?.title ?? "", last?.covers?.[1] ?? last?.title ?? ""];
}

/** After a failure, starts no more items but waits for the running ones: they are paid for, and a retry reuses them. */
async function inParallel<Item, Result>(
  items: readonly Item[],
  slots: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const failures: unknown[] = [];
  const results: Result[] = [];
  await pLimit(slots).map(items, async (item, index) => {
    if (failures.length > 0) return;
    await work(item).then(
      (result) => (results[index] = result),
      (failure: unknown) => failures.push(failure),
    );
  });
  if (failures.length > 0) throw failures[0];
  return results;
}

export function noRoomFault(model: string): ModelFault {
  return new ModelFault(
    "too-long",
    msg(
      "The goal and the instructions alone fill the context of {model}. Attach long text as a document, which can be read in parts, or use a model with a larger context.",
      { model },
    ),
  );
}
