import type { TranscriptUpdate } from "../engine/executors/coding/transcript";

/** GET with `/NAME` answers a `TranscriptPage`. `?after=` takes the `cursor` of the previous one. */
export const TRANSCRIPT_ROUTE = "/api/transcripts";

/** POST `{folder}` shows one of Planvas's worktrees in the system's file manager. */
export const OPEN_WORKTREE_ROUTE = "/api/worktrees/open";

export interface TranscriptPage {
  updates: TranscriptUpdate[];
  /** Absent if there is no such transcript. */
  cursor?: string;
  /** These updates are the transcript's first, and replace any that were read before. */
  fromStart: boolean;
  /** More can be read at once. */
  more: boolean;
}
