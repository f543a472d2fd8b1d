import { excerpt, quote } from "../../base/text";
import { revealHiddenCharacters } from "../../engine/journal/tool-calls/describe-call";
import type { PlannedCommand } from "../../engine/status/work-to-run";
import { titleOf } from "../../plan/schema";

/** Spells out the characters that could hide or reorder a part of a command, or make it look like two. */
export function withVisibleControls(text: string): string {
  return revealHiddenCharacters(text).replaceAll("\n", "⟨U+000A⟩").replaceAll("\t", "⟨U+0009⟩");
}

/** One line for each command, which is never shortened. */
export function commandLines(commands: readonly PlannedCommand[]): string[] {
  return commands.map(({ role, text, subtask }) => {
    const owner = subtask ? ` of ${quote(excerpt(titleOf(subtask), 60))}` : "";
    return withVisibleControls(`  ${role}${owner}: ${text}`);
  });
}

/** Quoted for a POSIX shell, since a branch's name may come from a plan. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
