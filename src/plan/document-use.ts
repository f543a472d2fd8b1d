import * as z from "zod";
import { tc } from "../base/i18n";
import { msg } from "../base/messages";
import type { AttachedDocument } from "./background";

/** How a subtask uses an attached document. */
export const DOCUMENT_MODES = ["whole", "search", "none"] as const;
export type DocumentMode = (typeof DOCUMENT_MODES)[number];

export const DOCUMENT_MODE_LABELS: Record<DocumentMode, string> = {
  whole: tc("document use", "Whole"),
  search: tc("document use", "Search"),
  none: tc("document use", "None"),
};

/** Keyed by document name. A document that is not listed is read whole. */
export const documentUseSchema = z.record(
  z.string(),
  z.enum(DOCUMENT_MODES, { error: msg("must be one of {words}", { words: DOCUMENT_MODES.join(", ") }) }),
  { error: msg("must map the names of documents to how they are read") },
);
export type DocumentUse = z.output<typeof documentUseSchema>;

export function documentModeOf({ documentUse = {} }: { documentUse?: DocumentUse }, name: string): DocumentMode {
  return (Object.hasOwn(documentUse, name) && documentUse[name]) || "whole";
}

/** Builds the `documentUse` field. The default is omitted, so that equal choices serialize identically. */
export function documentUseFor(
  documents: readonly Pick<AttachedDocument, "name">[],
  modeOf: (name: string) => DocumentMode,
): DocumentUse | undefined {
  const chosen = documents.map(({ name }) => [name, modeOf(name)] as const).filter(([, use]) => use !== "whole");
  return chosen.length > 0 ? Object.fromEntries(chosen) : undefined;
}

const noteSchema = z.object({ key: z.string(), title: z.string(), text: z.string() });

/** A model's notes on one chunk of a text that was too long for its prompt. */
export type Note = z.output<typeof noteSchema>;

/** The notes of unfinished work, as saved in a plan file. */
export const savedNotesSchema = z.object({ fingerprint: z.string(), notes: z.array(noteSchema) });
export type SavedNotes = z.output<typeof savedNotesSchema>;
