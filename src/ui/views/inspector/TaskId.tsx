import { taskIdOf } from "../../../plan/ids";
import type { Subtask } from "../../../plan/schema";
import { useView } from "../../editor/editor";

/** The id that a task has in the file that it came from, if it has one. */
export function TaskId({ subtask }: { subtask: Subtask }) {
  const isFromFile = useView(({ state }) => Boolean(state.foreign || state.followed));
  const id = isFromFile && taskIdOf(subtask);
  return id ? <span className="shrink-0 text-xs font-normal text-muted tabular-nums">{id}</span> : null;
}
