import { count } from "../../plan/wording";
import type { Work } from "../../run/state";
import { tokensText } from "../canvas/card-facts";
import { Disclosure } from "../kit/Disclosure";
import { Notice } from "../kit/Notice";
import { Section } from "./fields";

/** Exactly what the model was sent, and what went wrong on the way. */
export function CallDetails({ work: { call, setbacks, usage }, title = "Prompt" }: { work: Work; title?: string }) {
  if (!call) return null;
  const { messages, shortened } = call.prompt;
  return (
    <Section tight>
      {shortened && (
        <div className="pt-1.5">
          <Notice tone="warning">
            Its material was shortened to fit the model. The full outcomes are kept.
            <ul className="mt-1 max-h-32 overflow-y-auto text-xs text-muted">
              {[...shortened.entries()].map(([place, { title, kept, of }]) => (
                <li key={place}>
                  {title}: {kept.toLocaleString("en")} of {count(of, "character")}
                </li>
              ))}
            </ul>
          </Notice>
        </div>
      )}
      <div>
        <Disclosure title={title} hint={[call.model, tokensText(usage)].filter(Boolean).join(" · ")}>
          {messages.map(({ role, content }) => (
            <div key={role}>
              <h4 className="caption mb-1 capitalize">{role}</h4>
              <pre className="rounded-lg bg-wash p-2.5 text-[11.5px] leading-normal whitespace-pre-wrap wrap-anywhere">
                {content}
              </pre>
            </div>
          ))}
        </Disclosure>
        {setbacks.length > 0 && (
          <Disclosure title="Earlier tries" hint={`${setbacks.length}`}>
            <ol className="flex list-decimal flex-col gap-1.5 pl-5 text-xs wrap-anywhere">
              {[...setbacks.entries()].map(([place, setback]) => (
                <li key={place}>{setback}</li>
              ))}
            </ol>
          </Disclosure>
        )}
      </div>
    </Section>
  );
}
