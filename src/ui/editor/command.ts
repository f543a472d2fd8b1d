import type { LucideIcon } from "lucide-react";
import { tc } from "../../base/i18n";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { PlanState } from "../../engine/journal/state";
import { isWatched } from "../../engine/status/watched";
import type { Position, Subtask } from "../../plan/schema";
import type { Editor } from "./editor";

/** The headings that the palette and the help sheet list commands under, in their order. */
export const SECTION_TITLES = {
  Edit: tc("commands", "Edit"),
  Revise: tc("commands", "Revise"),
  Run: tc("commands", "Run"),
  "Go to": tc("commands", "Go to"),
  View: tc("commands", "View"),
  History: tc("commands", "History"),
  Export: tc("commands", "Export"),
};

export interface Command {
  label: string;
  icon: LucideIcon;
  section: keyof typeof SECTION_TITLES;
  /** "Mod" is Cmd on a Mac and Ctrl elsewhere. `shortcutApplies` says where they work. */
  keys?: readonly [string, ...string[]];
  /**
   * With "everywhere" the keys also work in text fields. With "browser" they are left to the browser, which fires its own
   * event, such as `paste`.
   */
  scope?: "unless-text-selected" | "everywhere" | "browser";
  /** Extra search terms for the palette. */
  aliases?: string;
  /** The context menu that offers it. */
  menu?: "subtask" | "plan";
  /** Whether the command applies now. If not, no menu lists it and its keys do nothing. */
  applies?(editor: Editor): boolean;
  /** It has nothing to do just now, so a menu greys it out. */
  isIdle?(editor: Editor): boolean;
  /** For a command that turns something on or off: whether that is on. */
  isOn?(editor: Editor): boolean;
  /** It is often used several times in a row, so a double click runs it twice and its menu stays open. */
  repeatable?: boolean;
  /** Whether a watched plan, which another program runs, has this command. By default all do but Run and Revise. */
  whenWatched?: boolean;
  run(editor: Editor): unknown;
  /** Runs instead of `run` from a context menu that was opened at a position on the canvas. */
  runAt?(editor: Editor, position: Position): unknown;
}

/** Whether this kind of plan ever has the command. */
export function isSupported({ live }: Editor, { section, whenWatched }: Command): boolean {
  return !isWatched(live.state) || (whenWatched ?? (section !== "Run" && section !== "Revise"));
}

export function isAvailable(editor: Editor, command: Command): boolean {
  return isSupported(editor, command) && command.applies?.(editor) !== false;
}

export function hasSelection({ view }: Editor): boolean {
  return view.getState().selection.ids.length > 0;
}

export function hasSubtasks({ plan }: Editor): boolean {
  return plan.subtasks.length > 0;
}

/** Refuses the command while an earlier state is shown, since it would edit the current plan out of sight. */
export function refusedInPast(run: Command["run"]): Command["run"] {
  return (editor) => {
    if (editor.view.getState().past)
      throw new Refusal(msg("This is an earlier moment, which cannot be edited. Go back to the present first."));
    return run(editor);
  };
}

/** `applies` and `run` for a command that needs exactly one selected subtask, which `accepts` may rule out. */
export function onSingleSubtask(
  run: (editor: Editor, subtask: Subtask) => unknown,
  accepts: (state: PlanState, subtask: Subtask) => boolean = () => true,
): Required<Pick<Command, "applies" | "run">> {
  const only = ({ selected, live }: Editor) =>
    selected.length === 1 ? selected.find((subtask) => accepts(live.state, subtask)) : undefined;
  return {
    applies: (editor) => only(editor) !== undefined,
    run: refusedInPast((editor) => {
      const subtask = only(editor);
      return subtask && run(editor, subtask);
    }),
  };
}
