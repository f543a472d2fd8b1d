import { type Command, SECTION_TITLES } from "../../editor/command";
import { useCommands } from "../../editor/command-table";

export interface ListedCommand extends Command {
  id: string;
}

export function useListedCommands(): ListedCommand[] {
  return Object.entries(useCommands()).map(([id, command]) => ({ ...command, id }));
}

export function bySection(commands: readonly ListedCommand[]): { title: string; commands: ListedCommand[] }[] {
  return Object.entries(SECTION_TITLES)
    .map(([id, title]) => ({ title, commands: commands.filter(({ section }) => section === id) }))
    .filter((section) => section.commands.length > 0);
}
