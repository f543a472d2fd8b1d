import { ArrowUp, LoaderCircle, MessagesSquare, Sparkles, X } from "lucide-react";
import { useId } from "react";
import { count } from "../../../base/text";
import { WAITING_TEXT } from "../../../llm/waiting";
import { notesIn } from "../../../plan/revision";
import { useEditor, useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { submitOnEnter } from "../../kit/keys";
import { Notice } from "../../kit/Notice";
import { usePendingRequest } from "../../running/requests/requests";
import { revisionDraftsOf, setInstruction, useRevisionDrafts } from "../proposals/revision-drafts";
import { REVISION_REQUEST, sendInstruction, sendNotes } from "./send-message";
import { useFocusRequest } from "./use-focus-request";

/** Uses container queries, since a side panel narrows the bar just as a small screen does. */
const ICON_ONLY = "@max-md:w-8 @max-md:px-0 @max-md:*:[span]:sr-only";

/** The bar under the canvas for requesting a revision, seeing its progress and cancelling it. */
export function PromptBar() {
  const editor = useEditor();
  const instruction = useRevisionDrafts((drafts) => drafts.instruction);
  const selected = useView(({ selection }) => selection.ids.length);
  const pending = usePendingRequest(REVISION_REQUEST);
  const field = useFocusRequest("instruction");
  const scope = useId();
  // On a phone, hide the idle bar while the answer or the history is open, to leave room for the plan.
  const reading = useView(({ panel }) => panel !== "default" && panel !== "inspector");
  const needed = useRevisionDrafts(
    ({ focusRequest, report }) => focusRequest === "instruction" || report !== undefined,
  );
  const cancelOrLeave = () => (pending ? pending.abort() : editor.camera?.focus(editor.selected[0]?.id));
  const hiddenOnPhone = reading && !needed && !pending && !instruction;

  return (
    <section
      aria-label="Revise by prompt"
      data-prompt-bar
      className={`@container shrink-0 border-t bg-surface px-2 py-1.5 ${hiddenOnPhone ? "max-md:not-focus-within:hidden" : ""}`}
    >
      <div className="mx-auto max-w-3xl">
        <Report />
        <Progress />
        <div className="flex items-end gap-1.5">
          <div className="flex min-w-0 flex-1 items-end gap-1 rounded-lg border border-line-strong pr-1 transition-colors has-[textarea:focus]:border-accent has-[textarea:focus]:ring-1 has-[textarea:focus]:ring-accent">
            <Sparkles className="mb-[7px] ml-2 text-muted @max-md:hidden" />
            <textarea
              ref={field}
              aria-label="Describe a change"
              aria-describedby={scope}
              aria-keyshortcuts="E"
              dir="auto"
              placeholder="Describe a change…"
              value={instruction}
              onChange={({ target }) => setInstruction(editor, target.value)}
              onKeyDown={submitOnEnter(() => editor.perform(sendInstruction), cancelOrLeave)}
              className="field-sizing-content max-h-32 min-w-0 flex-1 resize-none px-1.5 py-[5px] outline-none placeholder:truncate pointer-coarse:text-base"
            />
            <span id={scope} hidden>
              Applies to {selected > 0 ? `the ${count(selected, "selected subtask")}` : "the whole plan"}
            </span>
            {selected > 0 ? (
              <button
                type="button"
                aria-label={`${selected} selected. Apply it to the whole plan instead`}
                onClick={() => {
                  editor.select({});
                  field.current?.focus();
                }}
                className="mb-[3px] flex h-6 shrink-0 items-center gap-1 rounded-md bg-accent/10 pr-1 pl-2 text-xs font-medium text-accent-ink"
              >
                {selected} selected <X className="size-3.5" />
              </button>
            ) : (
              <span className="mb-[3px] shrink-0 px-1.5 text-xs leading-6 text-muted">Whole plan</span>
            )}
          </div>
          {/* One button for Revise and Cancel, so that it keeps the focus. A double click must not cancel. */}
          <Button
            className={ICON_ONLY}
            tone={instruction.trim() && !pending ? "primary" : "plain"}
            icon={pending ? X : ArrowUp}
            onClick={({ detail }) => detail < 2 && (pending ? pending.abort() : editor.perform(sendInstruction))}
          >
            {pending ? "Cancel" : "Revise"}
          </Button>
          <NotesButton />
        </div>
      </div>
    </section>
  );
}

function NotesButton() {
  const editor = useEditor();
  const notes = useView(({ state }) => notesIn(state.plan).length);
  const pending = usePendingRequest(REVISION_REQUEST);
  if (notes === 0) return null;
  return (
    <Button
      icon={MessagesSquare}
      // `disabled` would drop the focus. `request` ignores a second request anyway.
      aria-disabled={pending !== undefined}
      className={`aria-disabled:opacity-40 ${ICON_ONLY}`}
      onClick={() => editor.perform(sendNotes)}
    >
      Send {count(notes, "note")}
    </Button>
  );
}

function Progress() {
  const pending = usePendingRequest(REVISION_REQUEST);
  const retryReason = useRevisionDrafts((drafts) => drafts.retryReason);
  const waiting = useRevisionDrafts((drafts) => drafts.waiting);
  return (
    <div aria-live="polite">
      {pending && (
        <p className="flex animate-fade gap-2 px-2 pt-0.5 pb-2 text-xs text-muted wrap-anywhere">
          <LoaderCircle className="animate-spin" />
          {retryReason ?? "Revising the plan. You can go on editing."} {waiting && WAITING_TEXT[waiting]}
        </p>
      )}
    </div>
  );
}

function Report() {
  const editor = useEditor();
  const report = useRevisionDrafts((drafts) => drafts.report);
  if (!report) return null;
  const dismiss = () => revisionDraftsOf(editor).setState({ report: undefined, focusRequest: "instruction" });
  return (
    <div className="pb-1.5">
      <Notice tone={report.tone} onDismiss={dismiss}>
        {report.text}
      </Notice>
    </div>
  );
}
