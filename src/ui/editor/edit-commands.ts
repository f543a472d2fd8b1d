import { joinTranslated, t } from "../../base/i18n";
import { msg } from "../../base/messages";
import { quote } from "../../base/text";
import { layOutInWorker } from "../../browser/layout";
import { newId } from "../../browser/new-id";
import { statusOf } from "../../engine/status/subtask-status";
import { cardAt, centreOf, contains } from "../../layout/card-box";
import { positionAfter, positionsOf } from "../../layout/free-space";
import { framesOf, placedAmong } from "../../layout/groups";
import { placementOps } from "../../layout/place-new-cards";
import { newSubtaskFields } from "../../plan/coding";
import * as edits from "../../plan/edits";
import { type Dependency, graphOf } from "../../plan/graph";
import { applyOps } from "../../plan/ops";
import { sharedGroup, ungroup } from "../../plan/regroup";
import { type Position, type Subtask, shownTitleOf } from "../../plan/schema";
import { NEW_SUBTASK_NAME } from "../../planning/checks/checks";
import { showToast } from "../kit/toast";
import type { Editor } from "./editor";

function newSubtask(dependsOn: string[], group: string[] = []): Subtask {
  const id = newId().slice(0, 8);
  return {
    id,
    name: NEW_SUBTASK_NAME,
    dependsOn,
    ...(group.length > 0 && { group }),
    state: "TODO",
    createdAt: new Date().toISOString(),
  };
}

/** Applies an edit that adds one subtask, positions its card, and focuses its name field. */
export async function addAndName(editor: Editor, id: string, edit: edits.Edit, near?: Position): Promise<void> {
  const placed: edits.Edit = (plan) => {
    const change = edit(plan);
    const after = applyOps(plan, change.ops).plan;
    return { ...change, ops: [...change.ops, ...placementOps(plan, after, { near })] };
  };
  if (await editor.edit(placed)) editor.startNaming(id);
}

/** Adds a subtask that depends on `after`, near `at` or else next to them. In a group's frame, it joins that group. */
export function addSubtask(editor: Editor, after: readonly Subtask[] = [], at?: Position): Promise<void> {
  const chosen = at ?? (after.length > 0 ? positionAfter(positionsOf(after)) : undefined);
  const frames = [...framesOf(placedAmong(editor.plan.subtasks)).values()];
  const frame = chosen && frames.findLast(({ box }) => contains(box, centreOf(cardAt(chosen))));
  const subtask = newSubtask(
    after.map(({ id }) => id),
    frame && [...frame.path],
  );
  return addAndName(
    editor,
    subtask.id,
    edits.addSubtask({ ...subtask, ...newSubtaskFields(editor.plan) }),
    chosen ?? editor.camera?.centre() ?? positionAfter([]),
  );
}

export function insertSubtask(editor: Editor, dependency: Dependency): Promise<void> {
  const ends = [dependency.from, dependency.to].flatMap((id) => graphOf(editor.plan).get(id) ?? []);
  const subtask = { ...newSubtask([], sharedGroup(ends)), ...newSubtaskFields(editor.plan) };
  return addAndName(editor, subtask.id, edits.insertSubtask(subtask, dependency));
}

export function deleteSelection(editor: Editor): Promise<void> {
  return removeSelection(editor, "delete");
}

export async function removeSelection(editor: Editor, how: "delete" | "cut"): Promise<void> {
  const { plan, selected, history } = editor;
  const { ids, dependencies } = editor.view.getState().selection;
  const graph = graphOf(plan);
  const bridges = edits.bridgingDependencies(plan, ids);
  const neighbours = ids.flatMap((id) => [...graph.dependentsOf(id), ...graph.dependenciesOf(id)]);
  const survivor = [...neighbours, ...plan.subtasks].find(({ id }) => !ids.includes(id));

  const gesture = {};
  if (!(await editor.edit(edits.removeSubtasks(ids, dependencies), gesture))) return;
  editor.select({});
  editor.camera?.focus(dependencies[0] && ids.length === 0 ? dependencies[0].to : survivor?.id);
  if (selected.length === 0) return;
  const subtasks = describeSubtasks(selected);
  const lost = how === "cut" && selected.some(({ outcome }) => outcome);
  const join = { label: t("Keep the chain joined"), run: () => editor.edit(edits.addDependencies(bridges), gesture) };
  showToast({
    text: joinTranslated([
      how === "cut" ? t("Cut {subtasks}.", { subtasks }) : t("Deleted {subtasks}.", { subtasks }),
      lost && t("Outcomes are not pasted along."),
    ]),
    actions: [
      ...(bridges.length > 0 ? [join] : []),
      { label: t("Restore"), run: () => editor.perform(() => history.undo()) },
    ],
  });
}

export function mayAbandon({ state, abandonedBy }: Subtask): boolean {
  return state === "ABANDONED" ? abandonedBy === "failure" : state !== "DONE";
}

export async function abandonSelection(editor: Editor): Promise<void> {
  const abandoned = editor.selected.filter(mayAbandon);
  const ids = abandoned.map(({ id }) => id);
  const gesture = {};
  if (!(await editor.edit(edits.abandon(ids), gesture))) return;

  const stillToDo = () => {
    const { plan } = editor;
    const downstream = new Set(ids.flatMap((id) => [...graphOf(plan).downstreamOf(id)]));
    return [...downstream].filter((subtask) => mayAbandon(subtask) && statusOf(plan, subtask).open).map(({ id }) => id);
  };
  const dependents = stillToDo().length;
  if (dependents === 0) return;
  showToast({
    text: t("Abandoned {subtasks}. {count, plural, one {# later subtask} other {# later subtasks}} will do without.", {
      subtasks: describeSubtasks(abandoned),
      count: dependents,
    }),
    actions: [
      {
        label: t("{count, plural, one {Abandon it too} other {Abandon them too}}", { count: dependents }),
        run: () => editor.edit(edits.abandon(stillToDo()), gesture),
      },
    ],
  });
}

export async function ungroupSelection(editor: Editor): Promise<void> {
  const ids = editor.selected.map(({ id }) => id);
  if (await editor.edit(ungroup(ids))) editor.camera?.focus(ids[0]);
}

export async function tidyUp(editor: Editor): Promise<void> {
  await editor.edit(edits.moveSubtasks(await layOutInWorker(editor.plan.subtasks), msg("Tidy up")));
  editor.camera?.fit();
}

export function describeSubtasks([first, ...others]: readonly Subtask[]): string {
  return first && others.length === 0
    ? quote(shownTitleOf(first))
    : t("{count, plural, one {# subtask} other {# subtasks}}", { count: others.length + 1 });
}
