import { useState } from "react";
import { t, tc } from "../../../base/i18n";
import { excerpt } from "../../../base/text";
import { addDependencies, removeSubtasks } from "../../../plan/edits";
import { findSubtasks } from "../../../plan/find";
import { graphOf } from "../../../plan/graph";
import { type Subtask, shownTitleOf } from "../../../plan/schema";
import { useEditor, useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { Modal } from "../../kit/Modal";
import { setRowControl } from "./row-control";
import type { RowNumbers } from "./use-rows";

const MAX_LISTED = 50;

/** A checklist of the subtasks that this one could depend on. Each tick is applied at once as an edit. */
export function DependencyChooser({ id, numbers }: { id: string; numbers: RowNumbers }) {
  const editor = useEditor();
  const plan = useView(({ state }) => state.plan);
  const [query, setQuery] = useState("");
  const graph = graphOf(plan);
  const subtask = graph.get(id);
  // Freeze the numbering: a tick can reorder the outline, and this list must not move under the pointer.
  const [initial] = useState({ numbers, needed: new Set(subtask?.dependsOn) });
  if (!subtask) return null;

  const numberOf = (other: Subtask) => initial.numbers.get(other.id)?.number;
  const placeOf = (other: Subtask) => initial.numbers.get(other.id)?.place ?? 0;
  const distance = (other: Subtask) => Math.abs(placeOf(other) - placeOf(subtask));
  const downstream = graph.downstreamOf(id);
  const candidates = plan.subtasks.filter((other) => other !== subtask && !downstream.has(other));
  const filter = query.trim();
  const numbered = candidates.filter((other) => numberOf(other) === filter);
  // A search lists the best matches first. Without one, the nearest rows are listed in the outline's order.
  const matches = filter
    ? [...new Set([...numbered, ...findSubtasks(candidates, filter).map((match) => match.subtask)])]
    : candidates.toSorted((a, b) => distance(a) - distance(b));
  const listed = matches.filter((other, rank) => rank < MAX_LISTED || initial.needed.has(other.id));
  if (!filter) listed.sort((a, b) => placeOf(a) - placeOf(b));
  const setNeeded = ({ id: from }: Subtask, needed: boolean) =>
    editor.edit(needed ? addDependencies([{ from, to: id }]) : removeSubtasks([], [{ from, to: id }]));
  const close = () => setRowControl(editor, undefined);

  return (
    <Modal
      title={excerpt(shownTitleOf(subtask), 80)}
      description={
        downstream.size > 0
          ? t("Tick what it depends on. Subtasks that come after it are not listed, since they would make a loop.")
          : t("Tick what it depends on.")
      }
      onClose={close}
    >
      <input
        type="search"
        aria-label={t("Filter by title or number")}
        placeholder={t("Filter by title or number")}
        value={query}
        onChange={({ target }) => setQuery(target.value)}
        className="field"
      />
      <ul className="-mx-2 my-2 max-h-[45dvh] overflow-y-auto">
        {listed.map((other) => (
          <li key={other.id}>
            <Checkbox
              className="flex min-h-9 cursor-pointer items-center gap-2.5 rounded-lg px-2 py-1 hover:bg-wash pointer-coarse:min-h-11"
              checked={subtask.dependsOn.includes(other.id)}
              onChange={(needed) => setNeeded(other, needed)}
            >
              <span className="min-w-4 text-center text-xs font-semibold text-muted tabular-nums">
                {numberOf(other)}
              </span>{" "}
              <span dir="auto" className="line-clamp-2 wrap-anywhere">
                {shownTitleOf(other)}
              </span>
            </Checkbox>
          </li>
        ))}
      </ul>
      <div className="flex items-center justify-between gap-3">
        <p role="status" className="text-xs text-muted">
          {matches.length > listed.length
            ? t("Showing {listed, number} of {total, number} subtasks. Type to find the others.", {
                listed: listed.length,
                total: matches.length,
              })
            : matches.length === 0 &&
              (filter ? t("No subtask matches.") : t("There is nothing that it could wait for."))}
        </p>
        <Button tone="primary" onClick={close}>
          {tc("button", "Done")}
        </Button>
      </div>
    </Modal>
  );
}
