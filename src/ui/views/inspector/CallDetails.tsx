import { t, tc, translate } from "../../../base/i18n";
import { notesUsedBy } from "../../../engine/journal/execution-notes";
import type { Execution } from "../../../engine/journal/state";
import { Disclosure } from "../../kit/Disclosure";
import { Notice } from "../../kit/Notice";
import { tokensText } from "../canvas/card-facts";
import { Section } from "./fields";

const ROLE_LABELS: Record<string, string> = {
  system: tc("prompt", "Instructions"),
  user: tc("prompt", "Task"),
  assistant: tc("prompt", "Reply"),
};

/** The prompt that the model was sent, its notes on long inputs, and the errors of earlier attempts. */
export function CallDetails({ execution, title }: { execution: Execution; title: string }) {
  const { call, setbacks, usage } = execution;
  const notes = notesUsedBy(execution);
  if (!call && notes.length === 0) return null;
  const { messages = [], shortened } = call?.prompt ?? {};
  return (
    <Section tight>
      {shortened && (
        <div className="pt-1.5">
          <Notice tone="warning">
            {t("Its material was shortened to fit the model. The full outcomes are kept.")}
            <ul className="mt-1 max-h-32 overflow-y-auto text-xs text-muted">
              {[...shortened.entries()].map(([index, { title, kept, of }]) => (
                <li key={index}>
                  {t("{title}: {kept, number} of {of, plural, one {# character} other {# characters}}", {
                    title,
                    kept,
                    of,
                  })}
                </li>
              ))}
            </ul>
          </Notice>
        </div>
      )}
      <div>
        {notes.length > 0 && (
          <Disclosure
            title={t("Notes on long material")}
            hint={t("{count, plural, one {# part} other {# parts}}", { count: notes.length })}
          >
            {notes.map(({ key, title, text }) => (
              <Passage key={key} heading={title} text={text} />
            ))}
          </Disclosure>
        )}
        {call && (
          <Disclosure title={title} hint={[call.model, tokensText(usage)].filter(Boolean).join(" · ")}>
            {messages.map(({ role, content }) => (
              <Passage key={role} heading={ROLE_LABELS[role] ?? role} text={content} />
            ))}
          </Disclosure>
        )}
        <EarlierTries setbacks={setbacks} />
      </div>
    </Section>
  );
}

export function EarlierTries({ setbacks }: { setbacks: readonly string[] }) {
  if (setbacks.length === 0) return null;
  return (
    <Disclosure title={t("Earlier tries")} hint={`${setbacks.length}`}>
      <ol className="flex list-decimal flex-col gap-1.5 pl-5 text-xs wrap-anywhere">
        {[...setbacks.entries()].map(([index, setback]) => (
          <li key={index}>{translate(setback)}</li>
        ))}
      </ol>
    </Disclosure>
  );
}

export function Passage({ heading, text }: { heading: string; text: string }) {
  return (
    <div>
      <h4 className="caption mb-1 wrap-anywhere first-letter:uppercase">{heading}</h4>
      <pre className="rounded-lg bg-wash p-2.5 text-xs leading-normal whitespace-pre-wrap wrap-anywhere">{text}</pre>
    </div>
  );
}
