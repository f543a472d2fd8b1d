import { ChevronLeft, ChevronRight, ShieldQuestionMark } from "lucide-react";
import { useEffect, useId, useState } from "react";
import { t } from "../../../base/i18n";
import { useEditor, useView } from "../../editor/editor";
import { Button, IconButton } from "../../kit/Button";
import { useTools } from "../../settings/tools/tool-registry";
import { AlwaysAllowedNotice } from "./AlwaysAllowedNotice";
import { consentKeyOf, type Question, questionsOf, showConsentRequest, useShownRequest } from "./consent-requests";
import { InterruptedCallNotice } from "./InterruptedCallNotice";
import { callParts, requestParts } from "./question-parts";
import { useGuardedPress } from "./use-guarded-press";
import { Arguments, hasHiddenCharacters } from "./Verbatim";

/** Asks for consent to one tool call or agent's request at a time, in a notice that does not block the editor. */
export function ConsentNotice() {
  const waiting = useView(({ state }) => questionsOf(state).length > 0);
  return (
    <>
      {waiting ? <ConsentRequests /> : <InterruptedCallNotice />}
      <AlwaysAllowedNotice />
    </>
  );
}

function ConsentRequests() {
  const all = useView(({ state }) => questionsOf(state));
  const shown = useShownRequest(({ key }) => key);
  const question = all.find((other) => consentKeyOf(other) === shown) ?? all[0];
  return question ? <ConsentRequest question={question} all={all} /> : null;
}

function ConsentRequest({ question, all }: { question: Question; all: readonly Question[] }) {
  const editor = useEditor();
  const key = consentKeyOf(question);
  const state = useView((view) => view.state);
  const tools = useTools();
  const parts = "request" in question ? requestParts(state, question) : callParts(state, question, tools);
  const { heading, warnings, call, footnote, noteLabel, always } = parts;
  const [notes, setNotes] = useState<Record<string, string>>({});
  const press = useGuardedPress(key);
  const headingId = useId();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the question.
  useEffect(() => showConsentRequest(editor, question), [editor, key]);

  const answer = (allowed: boolean) => editor.perform(() => parts.answer(editor, allowed, notes[key]));
  const index = all.indexOf(question);
  const step = (by: number) => showConsentRequest(editor, all.at((index + by) % all.length) ?? question);
  const buttonClasses = "transition-opacity aria-disabled:cursor-default aria-disabled:opacity-50";

  return (
    <section
      aria-label={t("A tool call waits for you")}
      className="flex max-h-[60dvh] shrink-0 animate-fade flex-col border-b border-l-4 border-l-critical bg-surface bg-linear-to-r from-notice-wash to-notice-wash print:hidden"
    >
      <div className="flex flex-wrap items-start gap-x-4 gap-y-2 py-2.5 pr-4 pl-3">
        <div className="flex min-w-0 flex-1 basis-72 gap-2">
          <ShieldQuestionMark className="mt-1.5 text-notice" />
          <h2
            id={headingId}
            tabIndex={-1}
            data-control="tool-question"
            aria-live="polite"
            aria-atomic
            className="max-h-24 min-w-0 flex-1 overflow-y-auto py-1 wrap-anywhere outline-none"
          >
            {heading}
          </h2>
        </div>
        {all.length > 1 && (
          <div className="flex items-center text-xs tabular-nums">
            <IconButton
              repeatable
              icon={ChevronLeft}
              label={t("Previous call")}
              className="size-7!"
              onClick={() => step(-1)}
            />
            {t("{number} of {total}", { number: index + 1, total: all.length })}
            <IconButton
              repeatable
              icon={ChevronRight}
              label={t("Next call")}
              className="size-7!"
              onClick={() => step(1)}
            />
          </div>
        )}
      </div>
      <section
        key={key}
        aria-label={t("Its arguments")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus.
        tabIndex={0}
        className="mr-4 ml-9 flex max-h-56 min-h-12 max-w-4xl flex-col gap-2 overflow-y-auto rounded-lg border bg-surface p-2 max-sm:ml-3"
      >
        {warnings.map((warning) => (
          <p key={warning} className="font-medium text-notice">
            {warning}
          </p>
        ))}
        {hasHiddenCharacters(call) && (
          <p className="text-xs font-medium text-notice">
            {t("It holds hidden characters, which are spelt out as ⟨U+…⟩.")}
          </p>
        )}
        <Arguments call={call} />
        {footnote && <p className="text-xs text-muted">{footnote}</p>}
      </section>
      <div className="flex flex-wrap items-center gap-1.5 py-2.5 pr-4 pl-9 max-sm:pl-3">
        <Button
          small
          tone="primary"
          className={buttonClasses}
          aria-describedby={headingId}
          {...press(() => answer(true))}
        >
          {t("Allow once")}
        </Button>
        {always && (
          <Button small className={buttonClasses} {...press(() => editor.perform(always.allow))}>
            {always.label}
          </Button>
        )}
        <Button small className={buttonClasses} aria-describedby={headingId} {...press(() => answer(false))}>
          {t("Deny")}
        </Button>
        <input
          dir="auto"
          aria-label={noteLabel}
          placeholder={noteLabel}
          value={notes[key] ?? ""}
          onChange={({ target: { value } }) => setNotes({ ...notes, [key]: value })}
          className="field min-h-7 w-auto max-w-80 flex-1 basis-56 py-0.5 text-xs"
        />
      </div>
    </section>
  );
}
