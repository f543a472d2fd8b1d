import { useState } from "react";
import { english } from "../../../../base/format-message";
import { joinTranslated, t } from "../../../../base/i18n";
import { describeError } from "../../../../base/text";
import { changeOf } from "../../../../plan/code-change";
import type { RepositoryView } from "../../../../protocol/coding-setup";
import { isPlainEnter } from "../../../kit/keys";
import { Notice } from "../../../kit/Notice";
import { LabelledField } from "../../../settings/models/LabelledField";
import { Verbatim } from "../../tool-calls/Verbatim";
import type { GrantForm } from "./use-grant-form";

/** A folder is looked at only once it is entered, and not at each key. */
export function RepositoryField({ form, locked }: { form: GrantForm; locked: boolean }) {
  const { folder, view, repository, enter } = form;
  const [typed, setTyped] = useState<string>();
  const hasBegun = form.shown.baseCommit !== undefined && form.shown.subtasks.some(changeOf);
  const commit = () => {
    if (typed?.trim()) enter({ folder: typed.trim() });
    setTyped(undefined);
  };
  const hint = view ? (
    <Verbatim
      text={joinTranslated([
        hasBegun
          ? t("Work goes on from the commit that it started from, and ends on a new branch.")
          : t("Work starts from {branch}, and ends on a new branch.", { branch: view.branch ?? "HEAD" }),
        locked ? t("Stop the run to choose another repository.") : t("Your checkout is not touched."),
      ])}
    />
  ) : repository.isPending ? (
    t("Looking at the repository…")
  ) : (
    !repository.error && t("Planvas was not started in a git repository. Enter the full path of one.")
  );
  return (
    <div className="flex flex-col gap-2">
      <LabelledField label={t("Repository")} hint={hint}>
        {(ids) => (
          <input
            {...ids}
            dir="ltr"
            spellCheck={false}
            autoComplete="off"
            readOnly={locked}
            aria-invalid={repository.isError}
            placeholder={english("/path/to/project")}
            value={typed ?? view?.root ?? folder ?? ""}
            onChange={({ target }) => setTyped(target.value)}
            onBlur={commit}
            onKeyDown={(event) => isPlainEnter(event) && commit()}
            className="field font-mono text-xs"
          />
        )}
      </LabelledField>
      {repository.error && (
        <Notice tone="error" actions={[{ label: t("Try again"), onClick: () => repository.refetch() }]}>
          {describeError(repository.error)}
        </Notice>
      )}
      {view && !hasBegun && view.uncommitted.count > 0 && (
        <Notice tone="warning" actions={[{ label: t("Look again"), onClick: () => repository.refetch() }]}>
          <Verbatim text={describeUncommitted(view)} />
        </Notice>
      )}
    </div>
  );
}

function describeUncommitted({ uncommitted }: RepositoryView): string {
  const more = uncommitted.count - uncommitted.files.length;
  const files = more > 0 ? [...uncommitted.files, t("{count, number} more", { count: more })] : uncommitted.files;
  return t(
    "Uncommitted changes to {count, plural, one {# file} other {# files}} are left out: {files}. Commit what the work needs.",
    { count: uncommitted.count, files },
  );
}
