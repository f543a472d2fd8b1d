import { t } from "../../../base/i18n";
import { MERGE } from "../../../engine/journal/events";
import { isActive, type PlanState } from "../../../engine/journal/state";
import { answerOf } from "../../../engine/status/answer";
import { hasFailed } from "../../../engine/status/subtask-status";
import { forEachOf } from "../../../plan/for-each";
import { type AnswerPart, joinedParts } from "../../../plan/sections";
import { useStreamedText } from "../../editor/stream-store";
import { Disclosure } from "../../kit/Disclosure";
import { CheckedMarkdown } from "../../running/tool-calls/Sources";
import { Section } from "../../views/inspector/fields";

/** A joined answer as its sections are written. It also lets the user read the others when one has failed. */
export function AnswerSoFar({ state }: { state: PlanState }) {
  const { plan, executions } = state;
  const parts = joinedParts(plan);
  if (answerOf(plan) !== undefined || parts.every(({ subtask }) => subtask.state === "TODO")) return null;
  const done = parts.filter(({ subtask }) => subtask.state === "DONE").length;
  return (
    <Section tight>
      <Disclosure
        title={t("Answer so far")}
        hint={t("{done, number} of {total, number} written", { done, total: parts.length })}
      >
        {parts.map((part) => (
          <PartSoFar key={part.subtask.id} {...part} />
        ))}
        {isActive(executions.get(MERGE)) && (
          <p className="text-muted">{t("Writing the opening and the conclusion…")}</p>
        )}
      </Disclosure>
    </Section>
  );
}

function PartSoFar({ subtask, heading }: AnswerPart) {
  const { id, state, outcome } = subtask;
  const streamed = useStreamedText(id, state === "IN_PROGRESS");
  const text = state === "DONE" ? outcome : streamed;
  const isTable = forEachOf(subtask) !== undefined;
  const instead = hasFailed(subtask)
    ? t("It failed.")
    : isTable
      ? t("A table. Its card has the rows.")
      : t("Not written yet.");
  return (
    <div>
      <h4 dir="auto" className="mb-1 text-base font-semibold wrap-anywhere">
        {heading}
      </h4>
      {text && !isTable ? (
        <CheckedMarkdown streaming={state !== "DONE"} text={text} />
      ) : (
        <p className="text-muted">{instead}</p>
      )}
    </div>
  );
}
