import { useMutation, useQuery } from "@tanstack/react-query";
import { ClipboardCopy, Copy, GitBranch, GitMerge } from "lucide-react";
import { useEffect } from "react";
import { t } from "../../../../base/i18n";
import { describeError } from "../../../../base/text";
import { copyText } from "../../../../browser/clipboard";
import { fetchBranchState, requestMerge } from "../../../../browser/code-review";
import { MERGE } from "../../../../engine/journal/events";
import type { PlanState } from "../../../../engine/journal/state";
import { type CodeChange, storedChangeOf } from "../../../../plan/code-change";
import type { BranchState } from "../../../../protocol/coding-review";
import { citedAnswer } from "../../../../sharing/cited-answer";
import { useEditor, useView } from "../../../editor/editor";
import { Button, IconButton } from "../../../kit/Button";
import { Notice } from "../../../kit/Notice";
import { showError, showToast } from "../../../kit/toast";
import { Verbatim } from "../../tool-calls/Verbatim";
import { ChangeFacts } from "./ChangeFacts";
import { DiffButton } from "./SubtaskChange";
import { shownDelivery } from "./shown-delivery";

/** The top of a coding plan's answer: its branch, and what can be done with it. */
export function Delivery({ outOfDate }: { outOfDate: boolean }) {
  const change = storedChangeOf(useView(({ state }) => state.plan));
  return change?.branch ? (
    <Branch key={change.commit} change={change} name={change.branch} outOfDate={outOfDate} />
  ) : null;
}

const copy = (text: string, done: string) => copyText(text).then(() => showToast({ text: done }), showError);

function descriptionOf(state: PlanState): string {
  const { outcome = "" } = state.plan;
  return citedAnswer(state).replace(outcome, () => shownDelivery(state.plan, outcome));
}

function Branch({ change, name, outOfDate }: { change: CodeChange; name: string; outOfDate: boolean }) {
  const { key, view } = useEditor();
  const { commit } = change;
  const status = useQuery({
    queryKey: ["branch", key, commit],
    queryFn: () => fetchBranchState(key, commit),
    gcTime: 0,
  });
  const { refetch } = status;
  // The user changes the repository in another window, which need not hide this one.
  useEffect(() => {
    const listener = new AbortController();
    addEventListener("focus", () => void refetch(), listener);
    return () => listener.abort();
  }, [refetch]);
  const merge = useMutation({
    mutationFn: (into: string) => requestMerge(key, { commit, into }),
    onSettled: () => refetch(),
  });
  const state = status.error ? undefined : status.data;
  const obstacle = state && !state.merged ? obstacleTo(state, outOfDate) : undefined;
  const into = state?.checkout;
  const mayMerge = into !== undefined && !state?.merged && !obstacle && !merge.isPending;

  return (
    <section aria-label={t("Branch")} className="flex flex-col gap-2 border-b px-6 py-3 print:hidden">
      <div className="-my-1 flex items-center gap-1.5">
        <GitBranch className="text-muted" />
        <code dir="ltr" className="min-w-0 font-medium wrap-anywhere">
          <Verbatim text={name} />
        </code>
        <IconButton
          icon={Copy}
          label={t("Copy the branch's name")}
          className="size-7!"
          onClick={() => copy(name, t("Copied the name."))}
        />
      </div>
      <ChangeFacts target={MERGE} change={change} />
      <div className="flex flex-wrap gap-1.5">
        <DiffButton target={MERGE} />
        <Button
          small
          icon={ClipboardCopy}
          onClick={() => copy(descriptionOf(view.getState().state), t("Copied the description."))}
        >
          {t("Copy description")}
        </Button>
        {into !== undefined && (
          // Never `disabled`, which would drop the focus once it has been pressed.
          <Button
            small
            tone={mayMerge ? "primary" : "plain"}
            icon={GitMerge}
            aria-disabled={!mayMerge}
            className="max-w-full aria-disabled:cursor-default aria-disabled:opacity-50 [&>span]:truncate"
            onClick={() => mayMerge && merge.mutate(into)}
          >
            {t("Merge into {branch}", { branch: into })}
          </Button>
        )}
      </div>
      {status.error && <Notice tone="info">{describeError(status.error)}</Notice>}
      {state?.merged ? (
        <Notice tone="success">{mergedText(state, commit, merge.data?.head)}</Notice>
      ) : (
        merge.error && <Notice tone="error">{describeError(merge.error)}</Notice>
      )}
      {obstacle && <Notice tone="info">{obstacle}</Notice>}
      {state &&
        remarksOn(state, commit, !obstacle).map((text) => (
          <Notice key={text} tone="warning">
            {text}
          </Notice>
        ))}
    </section>
  );
}

function obstacleTo({ checkout, uncommitted }: BranchState, outOfDate: boolean): string | undefined {
  if (outOfDate) return t("The branch is out of date. Run the plan to update it, and then merge.");
  if (checkout === undefined) return t("Your checkout is on no branch. Switch to one to merge.");
  if (uncommitted === 0) return undefined;
  return t(
    "Your checkout has uncommitted changes in {count, plural, one {# file} other {# files}}. Commit or stash them to merge.",
    { count: uncommitted },
  );
}

/** `head` is known if the merge was made here. */
function mergedText({ checkout }: BranchState, commit: string, head: string | undefined): string {
  if (checkout === undefined) return t("Your checkout has this work.");
  if (head === undefined) return t("{checkout} has this work.", { checkout });
  const values = { checkout, commit: head.slice(0, 7) };
  return head === commit
    ? t("Merged into {checkout}, by a fast-forward to {commit}. Nothing was pushed.", values)
    : t("Merged into {checkout}, with the merge commit {commit}. Nothing was pushed.", values);
}

function remarksOn(
  { branch, merged, ahead, behind, checkout = "HEAD" }: BranchState,
  commit: string,
  mayMerge: boolean,
): string[] {
  const short = commit.slice(0, 7);
  return [
    branch === "deleted" &&
      (merged
        ? t("The branch has been deleted.")
        : t("The branch has been deleted. Its work is still in commit {commit}.", { commit: short })),
    branch === "moved" &&
      t("The branch has been moved. The diff, the check and the merge here are of commit {commit}.", { commit: short }),
    mayMerge &&
      !merged &&
      ahead > 0 &&
      t(
        "{checkout} has {count, plural, one {# newer commit} other {# newer commits}}, which this work was not checked with.",
        { checkout, count: ahead },
      ),
    mayMerge &&
      !merged &&
      behind > 0 &&
      t(
        "The work started from {count, plural, one {# commit} other {# commits}} that {checkout} lacks. A merge brings that history too, which the diff does not show.",
        { checkout, count: behind },
      ),
  ].filter((text) => text !== false);
}
