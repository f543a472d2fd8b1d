import { quote } from "../../../base/text";
import { graphOf } from "../../../plan/graph";
import { correctionsOf, type Proposal } from "../../../plan/proposal";
import { titleOf } from "../../../plan/schema";
import { useView } from "../../editor/editor";
import { WordDiff } from "../../kit/WordDiff";

function LabelledDiff({ label, before, after }: { label: string; before: string; after: string }) {
  return (
    <p dir="auto" className="whitespace-pre-wrap wrap-anywhere">
      <span className="block text-xs text-muted">{label}</span>
      <WordDiff before={before} after={after} />
    </p>
  );
}

/** The assumptions and passages that a proposal changes. */
export function TextEdits({ proposed }: { proposed: Proposal }) {
  const plan = useView(({ state }) => state.plan);
  const placeOf = (id?: string) =>
    id === undefined ? "In the answer" : `In the outcome of ${quote(titleOf(graphOf(plan).get(id) ?? { name: id }))}`;
  const edits = [
    ...correctionsOf(proposed).map(({ was, is }) => ({ label: "Assumption", before: was, after: is })),
    ...(proposed.rewrites ?? []).map(({ subtask, text, replacement }) => ({
      label: placeOf(subtask),
      before: text,
      after: replacement,
    })),
  ];
  return [...edits.entries()].map(([index, edit]) => <LabelledDiff key={index} {...edit} />);
}
