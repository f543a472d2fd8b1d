import { t } from "../../../base/i18n";
import { storePlan } from "../../../browser/library";
import { newId } from "../../../browser/new-id";
import { statusOf } from "../../../engine/status/subtask-status";
import { forkOf, restoreVersion, type VersionSource } from "../../../insights/versions/restore";
import type { Editor } from "../../editor/editor";
import { navigate, planLink } from "../../editor/route";
import { showToast } from "../../kit/toast";
import { exitReplay } from "../../running/timeline/use-past";
import { readVersions } from "./read-versions";

async function sourceOf(editor: Editor, number: number): Promise<VersionSource> {
  const log = await readVersions(editor);
  return { number, plan: log.planAt(number), results: log.results };
}

export async function restore(editor: Editor, number: number): Promise<void> {
  const edit = restoreVersion(await sourceOf(editor, number));
  if (edit(editor.plan).ops.length === 0)
    return showToast({ text: t("The plan is already the same as version {number}.", { number }) });
  if (!(await editor.edit(edit))) return;
  exitReplay(editor);
  editor.showPanel("default");
  editor.camera?.focus();
  editor.camera?.fit();

  const { plan } = editor;
  const done = plan.subtasks.filter(({ state }) => state === "DONE");
  const stale = done.filter((subtask) => statusOf(plan, subtask).stale).length;
  showToast({ text: restoredText(number, done.length, stale) });
}

function restoredText(number: number, done: number, stale: number): string {
  if (done === 0) return t("Version {number} is restored. Undo takes this back.", { number });
  return stale === 0
    ? t(
        "Version {number} is restored, with {done, plural, one {# outcome} other {# outcomes}}. Undo takes this back.",
        { number, done },
      )
    : t(
        "Version {number} is restored, with {done, plural, one {# outcome} other {# outcomes}} ({stale, number} out of date). Undo takes this back.",
        { number, done, stale },
      );
}

export async function fork(editor: Editor, number: number): Promise<void> {
  navigate(planLink(await storePlan(forkOf(await sourceOf(editor, number), editor.plan, newId()), "fork")));
}
