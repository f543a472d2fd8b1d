import { ArrowDown, ArrowUp } from "lucide-react";
import { t } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { reviseSubtask } from "../../../plan/edits";
import type { Plan, Subtask } from "../../../plan/schema";
import { type AnswerPart, joinedParts, moveSection, sectionOf } from "../../../plan/sections";
import { useEditor } from "../../editor/editor";
import { IconButton } from "../../kit/Button";
import { Section, TextField } from "../../views/inspector/fields";

/** Makes a subtask's outcome a section of the answer, and moves it among the others. */
export function SectionField({ plan, subtask }: { plan: Plan; subtask: Subtask }) {
  const parts = joinedParts(plan);
  const place = parts.findIndex((part) => part.subtask.id === subtask.id);
  return (
    <div>
      <TextField
        label={t("Section of the answer")}
        placeholder={t("A heading, to use its outcome word for word")}
        value={typeof subtask.section === "string" ? subtask.section : undefined}
        edit={(section) => reviseSubtask(subtask.id, { section })}
      />
      {place >= 0 && (
        <div className="flex items-center">
          <p className="flex-1 text-xs text-muted">
            {sectionOf(subtask)
              ? t("Part {number} of {total}", { number: place + 1, total: parts.length })
              : t("Nothing else uses it, so it is part {number} of {total}", {
                  number: place + 1,
                  total: parts.length,
                })}
          </p>
          <MoveButtons parts={parts} place={place} />
        </div>
      )}
    </div>
  );
}

/** The answer's sections in order, for a plan that has any. */
export function SectionList({ plan }: { plan: Plan }) {
  const editor = useEditor();
  const parts = joinedParts(plan);
  if (parts.length === 0) return null;
  return (
    <Section title={t("Sections of the answer")}>
      <ol className="-mt-1.5">
        {parts.map(({ subtask: { id }, heading }, place) => (
          <li key={id} className="flex items-center">
            <button
              type="button"
              title={heading}
              onClick={() => editor.show(id)}
              className="-ml-2 flex h-7 min-w-0 flex-1 items-center gap-2 rounded-lg px-2 text-start hover:bg-wash"
            >
              <span className="text-muted tabular-nums">{place + 1}</span>
              <bdi className="truncate">{heading}</bdi>
            </button>
            <MoveButtons parts={parts} place={place} />
          </li>
        ))}
      </ol>
    </Section>
  );
}

const MOVES = [
  { by: -1, icon: ArrowUp, label: (name: string) => t("Move {name} up", { name }) },
  { by: 1, icon: ArrowDown, label: (name: string) => t("Move {name} down", { name }) },
] as const;

function MoveButtons({ parts, place }: { parts: readonly AnswerPart[]; place: number }) {
  const editor = useEditor();
  const { subtask, heading } = parts[place] as AnswerPart;
  // Not `disabled`, which would take the focus from a button that has just moved its section to the end.
  return MOVES.map(({ by, icon, label }) => (
    <IconButton
      key={by}
      icon={icon}
      label={label(quote(heading))}
      aria-disabled={!parts[place + by]}
      className="size-7! last:-mr-1.5 aria-disabled:opacity-40"
      onClick={() => parts[place + by] && editor.edit(moveSection(subtask.id, by))}
    />
  ));
}
