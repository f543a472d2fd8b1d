import { ArrowDown, Circle, CircleCheck, CircleDot } from "lucide-react";
import { t } from "../../../../base/i18n";
import { Button } from "../../../kit/Button";
import { isTextField } from "../../../kit/keys";
import { Notice } from "../../../kit/Notice";
import { TranscriptRow } from "./TranscriptRow";
import type { Transcript } from "./transcript-items";
import { useFollowEnd } from "./use-follow-end";
import { useTranscript } from "./use-transcript";

export function MissingTranscript() {
  return (
    <p className="text-xs text-muted">
      {t(
        "There is no transcript here. It stays on the computer that did the work, and is not in a backup, file or link.",
      )}
    </p>
  );
}

function reveal(element: HTMLElement | null): void {
  if (!isTextField(document.activeElement)) element?.scrollIntoView({ block: "nearest" });
}

/** Must be keyed by `name`. With `reveals`, it scrolls into view once it has a row. */
export function TranscriptView({ name, isLive, reveals }: { name: string; isLive: boolean; reveals: boolean }) {
  const { transcript, isMissing, problem } = useTranscript(name, isLive);
  return (
    <>
      {problem && <Notice tone="warning">{t("The transcript cannot be read. {problem}", { problem })}</Notice>}
      {isMissing && !isLive && <MissingTranscript />}
      {transcript.todo.length > 0 && <TodoList entries={transcript.todo} />}
      {transcript.items.length > 0 && (
        <div ref={reveals ? reveal : undefined} className="scroll-mb-20">
          <Rows transcript={transcript} isLive={isLive} />
        </div>
      )}
    </>
  );
}

function Rows({ transcript: { items, turnStart }, isLive }: { transcript: Transcript; isLive: boolean }) {
  const { box, content, start, end, isFollowing, hold, follow, showEarlier, onScroll } = useFollowEnd(items.length);
  const rows = items.slice(start, end).map((item, offset) => {
    const index = start + offset;
    const mayChange = item.type === "tool" ? index >= turnStart : index === items.length - 1;
    return (
      <li key={index}>
        <TranscriptRow item={item} isLive={isLive && mayChange} isLast={index === items.length - 1} />
      </li>
    );
  });
  return (
    <div className="relative -mx-2">
      <section
        ref={box}
        aria-label={t("Transcript")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus.
        tabIndex={0}
        onScroll={onScroll}
        className="max-h-[min(26rem,50dvh)] overflow-y-auto rounded-lg border py-1 [overflow-anchor:none]"
      >
        {start > 0 && (
          <Button small tone="quiet" className="w-full" onClick={showEarlier}>
            {t("Show earlier ({count, plural, one {# row} other {# rows}})", { count: start })}
          </Button>
        )}
        {/* A row that the reader is using must not scroll away. */}
        <ol ref={content} onClickCapture={hold} onFocus={hold}>
          {rows}
        </ol>
      </section>
      {!isFollowing && (isLive || end < items.length) && (
        <Button
          small
          icon={ArrowDown}
          className="absolute right-4 bottom-2"
          onClick={() => {
            follow();
            box.current?.focus();
          }}
        >
          {t("Go to the latest")}
        </Button>
      )}
    </div>
  );
}

const TO_DO = { icon: Circle, label: t("To do"), ink: "text-muted" };
const TODO_LOOKS = new Map([
  ["in_progress", { icon: CircleDot, label: t("In progress"), ink: "text-running" }],
  ["completed", { icon: CircleCheck, label: t("Done"), ink: "text-done" }],
]);

function TodoList({ entries }: { entries: Transcript["todo"] }) {
  return (
    <ol aria-label={t("The agent's to-do list")} className="flex flex-col gap-1 text-xs">
      {[...entries.entries()].map(([index, { text, status }]) => {
        const { icon: Icon, label, ink } = TODO_LOOKS.get(status) ?? TO_DO;
        return (
          <li key={index} className="flex gap-1.5">
            <Icon role="img" aria-label={label} className={`mt-px size-3.5 ${ink}`} />
            <bdi className={`min-w-0 wrap-anywhere ${status === "completed" ? "text-muted" : ""}`}>{text}</bdi>
          </li>
        );
      })}
    </ol>
  );
}
