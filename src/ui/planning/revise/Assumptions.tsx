import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { revisePlan } from "../../../plan/edits";
import type { Plan } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { submitOnEnter } from "../../kit/keys";
import { usePendingRequest } from "../../running/requests/requests";
import { ListField } from "../../views/inspector/fields";
import { revisionDraftsOf, useRevisionDrafts } from "../proposals/revision-drafts";
import { REVISION_REQUEST, sendCorrection } from "./send-message";

/** Correcting an assumption requests a revision. Editing the list as text does not call the model. */
export function Assumptions({ plan }: { plan: Plan }) {
  const assumptions = [...new Set(plan.assumptions)];
  const [typing, setTyping] = useState(false);
  const container = useRef<HTMLDivElement>(null);
  const editAsText = () => {
    flushSync(() => setTyping(true));
    container.current?.querySelector("textarea")?.focus();
  };
  return (
    <div ref={container}>
      {typing || assumptions.length === 0 ? (
        // biome-ignore lint/a11y/noStaticElementInteractions: it only hears of the focus in its field.
        <div onFocus={() => setTyping(true)} onBlur={() => setTyping(!document.hasFocus())}>
          <ListField
            label="Assumptions"
            placeholder="None"
            value={plan.assumptions}
            edit={(items) => revisePlan({ assumptions: items })}
          />
        </div>
      ) : (
        <>
          <div className="flex items-center justify-between">
            <h3 className="caption">Assumptions</h3>
            <Button small tone="quiet" className="-mr-2" onClick={editAsText}>
              Edit as text
            </Button>
          </div>
          <ul className="flex flex-col gap-1">
            {assumptions.map((text, index) => (
              <Assumption key={text} text={text} number={index + 1} />
            ))}
          </ul>
        </>
      )}
    </div>
  );
}

function Assumption({ text, number }: { text: string; number: number }) {
  const editor = useEditor();
  const typed = useRevisionDrafts(({ correction }) => (correction?.was === text ? correction.is : undefined));
  const pending = usePendingRequest(REVISION_REQUEST);
  const item = useRef<HTMLLIElement>(null);
  const type = (is?: string) =>
    revisionDraftsOf(editor).setState({ correction: is === undefined ? is : { was: text, is } });
  const open = () => {
    flushSync(() => type(text));
    const field = item.current?.querySelector("textarea");
    field?.focus();
    field?.select();
  };
  const close = () => {
    flushSync(() => type(undefined));
    item.current?.querySelector("button")?.focus();
  };

  if (typed === undefined) {
    return (
      <li ref={item} className="flex items-start gap-2">
        <p dir="auto" className="min-w-0 flex-1 py-1 wrap-anywhere">
          {text}
        </p>
        <Button small aria-label={`Correct it: assumption ${number}`} onClick={open}>
          Correct it
        </Button>
      </li>
    );
  }
  const ready = !pending && ![text.trim(), ""].includes(typed.trim());
  const send = () => ready && editor.perform(sendCorrection);
  return (
    <li ref={item} className="flex flex-col gap-1.5 pb-1">
      <textarea
        aria-label="What is true instead"
        dir="auto"
        placeholder="What is true instead"
        value={typed}
        onChange={({ target }) => type(target.value)}
        onKeyDown={submitOnEnter(send, () => (pending ? pending.abort() : close()))}
        className="field field-sizing-content max-h-40 resize-none"
      />
      <div className="flex gap-1.5">
        <Button small tone="primary" aria-disabled={!ready} className="aria-disabled:opacity-40" onClick={send}>
          Revise to match
        </Button>
        <Button small tone="quiet" disabled={pending !== undefined} onClick={close}>
          Keep it as it was
        </Button>
      </div>
    </li>
  );
}
