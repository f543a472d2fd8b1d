import { Crosshair } from "lucide-react";
import { useId } from "react";
import { joinTranslated, t, tc, translate } from "../../../base/i18n";
import { DOCUMENT_MODE_LABELS } from "../../../plan/document-use";
import { forEachOf } from "../../../plan/for-each";
import type { ProposalPart } from "../../../plan/proposal";
import { type Subtask, shownTitleOf } from "../../../plan/schema";
import { sectionOf } from "../../../plan/sections";
import { kindOf as whoDoes } from "../../../plan/subtask-kind";
import { IconButton } from "../../kit/Button";
import { useOptimisticValue } from "../../kit/use-optimistic-value";
import { plainText, WordDiff } from "../../kit/WordDiff";

const KINDS = {
  added: [tc("proposed", "Add"), "text-done"],
  changed: [tc("proposed", "Change"), "text-notice"],
  removed: [tc("proposed", "Remove"), "text-failed"],
  skipped: [tc("proposed", "Skip"), "text-muted"],
  redone: [tc("proposed", "Redo"), "text-notice"],
} as const;

function kindOf({ kind, before, after, feedback }: ProposalPart): keyof typeof KINDS {
  if (feedback !== undefined) return "redone";
  return kind === "changed" && after?.state === "ABANDONED" && before?.state !== "ABANDONED" ? "skipped" : kind;
}

const DESCRIPTION = t("Description");

/** With those in `FieldDiffs`, every field that affects how a subtask runs, so that nothing is accepted unseen. */
const FIELDS = [
  ["description", DESCRIPTION],
  ["expectedOutcome", t("Expected outcome")],
  ["inScope", t("In scope")],
  ["outOfScope", t("Out of scope")],
  ["mustInclude", t("Must include")],
  ["persona", t("Persona")],
  ["tools", t("Tools")],
  ["consumes", t("Consumes")],
] as const;

const DIFFICULTIES = { low: t("Easy"), medium: t("Medium"), high: t("Hard") };

const doneBy = (subtask?: Subtask) => (subtask?.assignee ? translate(whoDoes(subtask).label) : "");
const difficultyOf = (subtask?: Subtask) => (subtask?.complexity ? DIFFICULTIES[subtask.complexity] : "");

function documentUseOf(subtask?: Subtask): string[] {
  return Object.entries(subtask?.documentUse ?? {}).map(
    ([name, use]) => `${name} (${translate(DOCUMENT_MODE_LABELS[use])})`,
  );
}

function forEachText(subtask: Subtask | undefined, nameOf: (id: string) => string): string {
  const forEach = subtask && forEachOf(subtask);
  if (!forEach) return "";
  const source = subtask.dependsOn.includes(forEach.of) ? nameOf(forEach.of) : forEach.of;
  return forEach.columns.length > 0
    ? t("{source}, adding {columns}", { source, columns: forEach.columns })
    : t("{source}, adding a result", { source });
}

interface PartRowProps {
  part: ProposalPart;
  included: boolean;
  /** The subtask was edited after the proposal was made. */
  edited: boolean;
  nameOf(id: string): string;
  onChoose(ticked: boolean): Promise<void>;
  onShow(): void;
}

export function PartRow({ part, included: saved, edited, nameOf, onChoose, onShow }: PartRowProps) {
  const { kind, before, after, obstacle, contested, outOfScope } = part;
  const [taken, show] = useOptimisticValue(saved);
  const details = useId();
  const [verb, colour] = KINDS[kindOf(part)];
  const name = shownTitleOf(after ?? before ?? { name: "" });

  return (
    <li className="flex gap-1 border-b py-2.5 pr-2 pl-4 last:border-0">
      <div className="min-w-0 flex-1">
        <label className={`flex items-start gap-2.5 ${obstacle ? "" : "cursor-pointer"}`}>
          <input
            type="checkbox"
            aria-label={t("{label}: {value}", { label: verb, value: name })}
            aria-describedby={details}
            checked={taken}
            disabled={Boolean(obstacle)}
            onChange={({ target }) => show(target.checked, onChoose(target.checked))}
            className="mt-0.5 size-4 shrink-0 accent-accent"
          />
          <span dir="auto" className="min-w-0 font-medium wrap-anywhere">
            <span className={`mr-1.5 text-xs font-semibold ${taken ? colour : "text-muted"}`}>{verb}</span>
            {before && after ? <WordDiff before={shownTitleOf(before)} after={name} /> : name}
          </span>
        </label>
        <div id={details} className="flex flex-col gap-1.5 pt-1.5 pl-6.5 text-xs empty:hidden">
          {obstacle && <p className="text-notice">{translate(obstacle)}</p>}
          {edited && !obstacle && (
            <p className="text-notice">
              {joinTranslated([
                t("It was edited after this was proposed."),
                (contested || kind === "removed") && t("This would replace that edit."),
              ])}
            </p>
          )}
          {outOfScope && !obstacle && (
            <p className="text-notice">{t("It is outside the selection that you asked about.")}</p>
          )}
          {kind === "removed" && before?.outcome && !obstacle && (
            <p className="text-notice">{t("Its outcome is deleted too.")}</p>
          )}
          <FieldDiffs part={part} nameOf={nameOf} />
        </div>
      </div>
      <IconButton icon={Crosshair} label={t("Show in the plan")} className="-my-1 size-7!" onClick={onShow} />
    </li>
  );
}

function FieldDiffs({ part: { before, after, feedback }, nameOf }: Pick<PartRowProps, "part" | "nameOf">) {
  const waits = (subtask?: Subtask) => subtask?.dependsOn.map(nameOf) ?? [];
  const rows = [
    ...FIELDS.map(([field, label]) => [label, before?.[field] ?? "", after?.[field] ?? ""] as const),
    [t("Done by"), doneBy(before), doneBy(after)] as const,
    [t("Difficulty"), difficultyOf(before), difficultyOf(after)] as const,
    [t("Section"), sectionOf(before ?? {}) ?? "", sectionOf(after ?? {}) ?? ""] as const,
    [t("For each of"), forEachText(before, nameOf), forEachText(after, nameOf)] as const,
    [t("Documents"), documentUseOf(before), documentUseOf(after)] as const,
    [t("Depends on"), waits(before), waits(after)] as const,
    [t("Feedback"), "", feedback ?? ""] as const,
  ].filter(([, was, is]) => after && plainText(was) !== plainText(is));
  return rows.map(([label, was, is]) => (
    <p key={label} dir="auto" className="whitespace-pre-wrap wrap-anywhere">
      {label !== DESCRIPTION && (
        <span className="text-muted">
          {label}
          {tc("after a label", ": ")}
        </span>
      )}
      {before ? <WordDiff before={was} after={is} /> : plainText(is)}
    </p>
  ));
}

/** A part of a proposal that has been decided. */
export function DecidedPart({ part, nameOf, included }: Pick<PartRowProps, "part" | "nameOf" | "included">) {
  const [verb, colour] = KINDS[kindOf(part)];
  const [was, is] = [part.before, part.after].map((subtask) => subtask && shownTitleOf(subtask));
  return (
    <div className="flex flex-col gap-1 text-xs">
      <p dir="auto" className="font-medium wrap-anywhere">
        <span className={`mr-1.5 font-semibold ${included ? colour : "text-muted"}`}>
          {included ? verb : t("Left out")}
        </span>
        {was && is ? <WordDiff before={was} after={is} /> : (is ?? was)}
      </p>
      <FieldDiffs part={part} nameOf={nameOf} />
    </div>
  );
}
