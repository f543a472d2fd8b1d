import { useState } from "react";
import { count, listOf } from "../../../../base/text";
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
    <>
      Work{" "}
      {hasBegun ? (
        "goes on from the commit that it started from"
      ) : (
        <>
          starts from <Verbatim text={view.branch ?? "HEAD"} />
        </>
      )}
      , and ends on a new branch.{" "}
      {locked ? "Stop the run to choose another repository." : "Your checkout is not touched."}
    </>
  ) : repository.isPending ? (
    "Looking at the repository…"
  ) : (
    !repository.error && "Planvas was not started in a git repository. Enter the full path of one."
  );
  return (
    <div className="flex flex-col gap-2">
      <LabelledField label="Repository" hint={hint}>
        {(ids) => (
          <input
            {...ids}
            dir="ltr"
            spellCheck={false}
            autoComplete="off"
            readOnly={locked}
            aria-invalid={repository.isError}
            placeholder="/path/to/project"
            value={typed ?? view?.root ?? folder ?? ""}
            onChange={({ target }) => setTyped(target.value)}
            onBlur={commit}
            onKeyDown={(event) => isPlainEnter(event) && commit()}
            className="field font-mono text-xs"
          />
        )}
      </LabelledField>
      {repository.error && (
        <Notice tone="error" actions={[{ label: "Try again", onClick: () => repository.refetch() }]}>
          {repository.error.message}
        </Notice>
      )}
      {view && !hasBegun && view.uncommitted.count > 0 && (
        <Notice tone="warning" actions={[{ label: "Look again", onClick: () => repository.refetch() }]}>
          <Verbatim text={describeUncommitted(view)} />
        </Notice>
      )}
    </div>
  );
}

function describeUncommitted({ uncommitted }: RepositoryView): string {
  const more = uncommitted.count - uncommitted.files.length;
  const files = listOf([...uncommitted.files, ...(more > 0 ? [`${more.toLocaleString("en")} more`] : [])], Infinity);
  return `Uncommitted changes to ${count(uncommitted.count, "file")} are left out: ${files}. Commit what the work needs.`;
}
