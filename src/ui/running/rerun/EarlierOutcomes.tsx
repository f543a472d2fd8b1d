import { ChevronLeft, ChevronRight, History } from "lucide-react";
import { useState } from "react";
import { formatTime } from "../../../base/format";
import { t, tc, translate } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { earlierOutcomes, type OutcomeRecord } from "../../../engine/journal/outcome-history";
import { isActive, type PlanState } from "../../../engine/journal/state";
import { keepReply, restoreOutcome } from "../../../engine/scheduler/outcome-edits";
import { graphOf } from "../../../plan/graph";
import type { Subtask } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { Button, IconButton } from "../../kit/Button";
import { Disclosure } from "../../kit/Disclosure";
import { Markdown } from "../../kit/Markdown";
import { showToast } from "../../kit/toast";
import { WordDiff } from "../../kit/WordDiff";
import { Choice, Section } from "../../views/inspector/fields";
import { useFocusTarget } from "./rerun-view";

const SOURCES: Record<OutcomeRecord["source"], string> = {
  run: t("From a run"),
  person: t("Written by a person"),
  sample: t("A sample, written for this example"),
  given: t("Came with the subtask"),
};

function expandAndFocus(section: HTMLElement): void {
  const summary = section.querySelector("summary");
  if (!section.querySelector("details[open]")) summary?.click();
  summary?.focus();
  summary?.scrollIntoView({ block: "start" });
}

export function EarlierOutcomes({ state, subtask }: { state: PlanState; subtask: Subtask }) {
  const section = useFocusTarget<HTMLDivElement>(subtask.id, expandAndFocus);
  const earlier = earlierOutcomes(state.outcomes, subtask);
  if (earlier.length === 0 || isActive(state.executions.get(subtask.id))) return null;
  return (
    <Section tight>
      <div ref={section}>
        <Disclosure title={t("Earlier outcomes")} hint={`${earlier.length}`}>
          <Comparison subtask={subtask} earlier={earlier} />
        </Disclosure>
      </div>
    </Section>
  );
}

/** One earlier outcome at a time, newest first. */
function Comparison({ subtask, earlier }: { subtask: Subtask; earlier: readonly OutcomeRecord[] }) {
  const editor = useEditor();
  const [chosenIndex, setChosenIndex] = useState(0);
  const [show, setShow] = useState<"changes" | "text">("changes");
  const index = Math.min(chosenIndex, earlier.length - 1);
  const shown = earlier[index];
  if (!shown) return null;
  const { text, source, at, feedback, rejected } = shown;
  const current = subtask.outcome && subtask.outcome !== text ? subtask.outcome : undefined;
  const origin = rejected ? t("A rejected reply") : SOURCES[source];
  // Wraps around, so that a button is never disabled while it has the focus.
  const step = (by: number) => setChosenIndex((index + by + earlier.length) % earlier.length);

  const restore = async () => {
    if (!(await editor.edit((rejected ? keepReply : restoreOutcome)(subtask.id, shown)))) return;
    setChosenIndex(0);
    editor.camera?.focus(subtask.id);
    const pinned = graphOf(editor.plan).get(subtask.id)?.pinned;
    showToast({
      text: pinned
        ? t("The outcome is restored, and pinned so that no run replaces it.")
        : t("The outcome is restored."),
    });
  };

  return (
    <>
      <div className="flex items-start gap-1">
        <p aria-live="polite" className="mr-auto min-w-0 text-xs text-muted wrap-anywhere">
          <span className="font-medium text-ink">
            {earlier.length > 1
              ? t("{number} of {total}: {origin}", { number: index + 1, total: earlier.length, origin })
              : origin}
          </span>
          <span className="block">{formatTime(at)}</span>
          {rejected && <span className="block">{translate(rejected)}</span>}
          {feedback && (
            <span className="block">{t("After the feedback {feedback}", { feedback: quote(feedback) })}</span>
          )}
        </p>
        {earlier.length > 1 && (
          <>
            <IconButton
              repeatable
              icon={ChevronLeft}
              label={t("Newer outcome")}
              className="size-7!"
              onClick={() => step(-1)}
            />
            <IconButton
              repeatable
              icon={ChevronRight}
              label={t("Older outcome")}
              className="size-7!"
              onClick={() => step(1)}
            />
          </>
        )}
      </div>
      {current && (
        <Choice<typeof show>
          label={tc("comparison", "Show")}
          options={{ changes: t("Changes since"), text: t("As it was") }}
          value={show}
          onChange={setShow}
        />
      )}
      {current && show === "changes" ? (
        <p dir="auto" className="whitespace-pre-wrap wrap-anywhere">
          <WordDiff before={text} after={current} />
        </p>
      ) : (
        <Markdown text={text} />
      )}
      <Button small icon={History} className="self-start" onClick={() => editor.perform(restore)}>
        {rejected ? t("Keep this reply") : t("Restore this outcome")}
      </Button>
    </>
  );
}
