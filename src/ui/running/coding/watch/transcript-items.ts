import type { TranscriptUpdate } from "../../../../engine/executors/coding/transcript";

type Update<Type> = Extract<TranscriptUpdate, { type: Type }>;

export type ToolItem = Update<"tool">;
export type CommandItem = Update<"command"> & { output: string; exit?: Update<"exit"> };
export type TextItem = { type: "step" | "prompt" | "message" | "thought"; text: string };

/** One row of a transcript. A row that changes is replaced, so the others need not render again. */
export type TranscriptItem = TextItem | ToolItem | CommandItem;

export interface Transcript {
  items: readonly TranscriptItem[];
  todo: Update<"todo">["entries"];
  /** Where the latest prompt is. The calls before it are over, and another session may use their ids again. */
  turnStart: number;
}

export const EMPTY_TRANSCRIPT: Transcript = { items: [], todo: [], turnStart: 0 };

export function withUpdates(transcript: Transcript, updates: readonly TranscriptUpdate[]): Transcript {
  if (updates.length === 0) return transcript;
  const items = [...transcript.items];
  let { todo, turnStart } = transcript;
  const calls = new Map<string, number>();
  for (const [index, item] of items.entries())
    if (index >= turnStart && item.type === "tool") calls.set(item.id, index);

  for (const update of updates) {
    const end = items.length - 1;
    const last = items[end];
    switch (update.type) {
      case "todo":
        todo = update.entries;
        break;
      case "prompt":
        calls.clear();
        turnStart = items.push(update) - 1;
        break;
      case "message":
      case "thought":
        if (last?.type === update.type) items[end] = { ...last, text: last.text + update.text };
        else if (update.text.trim()) items.push(update);
        break;
      case "tool": {
        const index = calls.get(update.id) ?? items.length;
        calls.set(update.id, index);
        items[index] = { ...items[index], ...update };
        break;
      }
      case "command":
        items.push({ ...update, output: "" });
        break;
      case "output":
      case "exit": {
        const index = items.findLastIndex(({ type }) => type === "command");
        const command = items[index];
        if (command?.type !== "command") break;
        items[index] = {
          ...command,
          ...(update.type === "exit" ? { exit: update } : { output: command.output + update.text }),
        };
        break;
      }
      case "step":
        items.push(update);
    }
  }
  return { items, todo, turnStart };
}
