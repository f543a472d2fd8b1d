import { Crosshair } from "lucide-react";
import { useId } from "react";
import { DOCUMENT_MODE_LABELS } from "../../../plan/document-use";
import { forEachOf } from "../../../plan/for-each";
import type { ProposalPart } from "../../../plan/proposal";
import { type Subtask, titleOf } from "../../../plan/schema";
import { sectionOf } from "../../../plan/sections";
import { IconButton } from "../../kit/Button";
import { useOptimisticValue } from "../../kit/use-optimistic-value";
import { plainText, WordDiff } from "../../kit/WordDiff";

const KINDS = {
  added: ["Add", "text-done"],
  changed: ["Change", "text-notice"],
  removed: ["Remove", "text-failed"],
  skipped: ["Skip", "text-muted"],
  redone: ["Redo", "text-notice"],
} as const;

function kindOf({ kind, before, after, feedback }: ProposalPart): keyof typeof KINDS {
  if (feedback !== undefined) return "redone";
  return kind === "changed" && after?.state === "ABANDONED" && before?.state !== "ABANDONED" ? "skipped" : kind;
}

/** Every field that approval covers or that affects how a subtask runs, so that nothing is accepted unseen. */
const FIELDS = [
  ["description", "Description"],
  ["expectedOutcome", "Expected outcome"],
  ["inScope", "In scope"],
  ["outOfScope", "Out of scope"],
  ["mustInclude", "Must include"],
  ["persona", "Persona"],
  ["tools", "Tools"],
  ["consumes", "Consumes"],
  ["assignee", "Done by"],
  ["complexity", "Complexity"],
] as const;

function documentUseOf(subtask?: Subtask): string[] {
  return Object.entries(subtask?.documentUse ?? {}).map(([name, use]) => `${name} (${DOCUMENT_MODE_LABELS[use]})`);
}

function forEachText(subtask: Subtask | undefined, nameOf: (id: string) => string): string {
  const forEach = subtask && forEachOf(subtask);
  if (!forEach) return "";
  const source = subtask.dependsOn.includes(forEach.of) ? nameOf(forEach.of) : forEach.of;
  return `${source}, adding ${forEach.columns.join(", ") || "a result"}`;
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
  const name = titleOf(after ?? before ?? { name: "" });

  return (
    <li className="flex gap-1 border-b py-2.5 pr-2 pl-4 last:border-0">
      <div className="min-w-0 flex-1">
        <label className={`flex items-start gap-2.5 ${obstacle ? "" : "cursor-pointer"}`}>
          <input
            type="checkbox"
            aria-label={`${verb}: ${name}`}
            aria-describedby={details}
            checked={taken}
            disabled={Boolean(obstacle)}
            onChange={({ target }) => show(target.checked, onChoose(target.checked))}
            className="mt-0.5 size-4 shrink-0 accent-accent"
          />
          <span dir="auto" className="min-w-0 font-medium wrap-anywhere">
            <span className={`mr-1.5 text-xs font-semibold ${taken ? colour : "text-muted"}`}>{verb}</span>
            {before && after ? <WordDiff before={titleOf(before)} after={name} /> : name}
          </span>
        </label>
        <div id={details} className="flex flex-col gap-1.5 pt-1.5 pl-6.5 text-xs empty:hidden">
          {obstacle && <p className="text-notice">{obstacle}</p>}
          {edited && !obstacle && (
            <p className="text-notice">
              It was edited after this was proposed.
              {(contested || kind === "removed") && " This would replace that edit."}
            </p>
          )}
          {outOfScope && !obstacle && <p className="text-notice">It is outside the selection that you asked about.</p>}
          {kind === "removed" && before?.outcome && !obstacle && (
            <p className="text-notice">Its outcome goes with it.</p>
          )}
          <FieldDiffs part={part} nameOf={nameOf} />
        </div>
      </div>
      <IconButton icon={Crosshair} label="Show in the plan" className="-my-1 size-7!" onClick={onShow} />
    </li>
  );
}

function FieldDiffs({ part: { before, after, feedback }, nameOf }: Pick<PartRowProps, "part" | "nameOf">) {
  const waits = (subtask?: Subtask) => subtask?.dependsOn.map(nameOf) ?? [];
  const rows = [
    ...FIELDS.map(([field, label]) => [label, before?.[field] ?? "", after?.[field] ?? ""] as const),
    ["Section", sectionOf(before ?? {}) ?? "", sectionOf(after ?? {}) ?? ""] as const,
    ["For each of", forEachText(before, nameOf), forEachText(after, nameOf)] as const,
    ["Documents", documentUseOf(before), documentUseOf(after)] as const,
    ["Depends on", waits(before), waits(after)] as const,
    ["Feedback", "", feedback ?? ""] as const,
  ].filter(([, was, is]) => after && plainText(was) !== plainText(is));
  return rows.map(([label, was, is]) => (
    <p key={label} dir="auto" className="whitespace-pre-wrap wrap-anywhere">
      {label !== "Description" && <span className="text-muted">{label}: </span>}
      {before ? <WordDiff before={was} after={is} /> : plainText(is)}
    </p>
  ));
}

/** A part of a proposal that has been decided. */
export function DecidedPart({ part, nameOf, included }: Pick<PartRowProps, "part" | "nameOf" | "included">) {
  const [verb, colour] = KINDS[kindOf(part)];
  const [was, is] = [part.before, part.after].map((subtask) => subtask && titleOf(subtask));
  return (
    <div className="flex flex-col gap-1 text-xs">
      <p dir="auto" className="font-medium wrap-anywhere">
        <span className={`mr-1.5 font-semibold ${included ? colour : "text-muted"}`}>
          {included ? verb : "Left out"}
        </span>
        {was && is ? <WordDiff before={was} after={is} /> : (is ?? was)}
      </p>
      <FieldDiffs part={part} nameOf={nameOf} />
    </div>
  );
}
