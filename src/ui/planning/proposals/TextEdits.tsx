import type { ComponentProps } from "react";
import { t } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { graphOf } from "../../../plan/graph";
import { addedSubtasks } from "../../../plan/ops";
import { correctionsOf, type Proposal } from "../../../plan/proposal";
import { shownTitleOf } from "../../../plan/schema";
import { sectionOf } from "../../../plan/sections";
import { useView } from "../../editor/editor";
import { Disclosure } from "../../kit/Disclosure";
import { WordDiff } from "../../kit/WordDiff";

/** Past this many characters, the text that is struck out would push the new wording off the screen. */
const LONG_PASSAGE = 1200;

function LabelledDiff({ label, before, after }: { label: string } & ComponentProps<typeof WordDiff>) {
  const isLong = before.length > LONG_PASSAGE && after.length > 0;
  const diff = <WordDiff before={before} after={after} />;
  return (
    <div dir="auto" className="whitespace-pre-wrap wrap-anywhere">
      <p className="text-xs text-muted">{label}</p>
      {isLong && <Disclosure title={t("Compare with the old text")}>{diff}</Disclosure>}
      {isLong ? after : diff}
    </div>
  );
}

/** The assumptions, passages and order of sections that a proposal changes. */
export function TextEdits({ proposed }: { proposed: Proposal }) {
  const plan = useView(({ state }) => state.plan);
  const { change, reordering } = proposed;
  const find = (id: string) => graphOf(plan).get(id) ?? addedSubtasks(change.ops).find((added) => added.id === id);
  const nameOf = (id: string) => shownTitleOf(find(id) ?? { name: id });
  const placeOf = (id?: string) =>
    id === undefined ? t("In the answer") : t("In the outcome of {name}", { name: quote(nameOf(id)) });
  const headings = (ids: readonly string[]) => ids.map((id) => sectionOf(find(id) ?? {}) ?? nameOf(id));
  const edits = [
    ...correctionsOf(proposed).map(({ was, is }) => ({ label: t("Assumption"), before: was, after: is })),
    ...(proposed.rewrites ?? []).map(({ subtask, text, replacement }) => ({
      label: placeOf(subtask),
      before: text,
      after: replacement,
    })),
    ...(reordering
      ? [{ label: t("Order of the sections"), before: headings(reordering.was), after: headings(reordering.is) }]
      : []),
  ];
  return [...edits.entries()].map(([index, edit]) => <LabelledDiff key={index} {...edit} />);
}
