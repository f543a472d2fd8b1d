import { Check, Flag, LoaderCircle, Scissors } from "lucide-react";
import { t, translate } from "../../../base/i18n";
import { shownTitleOf } from "../../../plan/schema";
import { isPruned, type ThoughtPath, thoughtPathsOf } from "../../../plan/thought-paths";
import { cutText, notesOn, scoreText } from "../../../plan/thought-text";
import type { Thought, ThoughtTree } from "../../../plan/thoughts";
import { Notice } from "../../kit/Notice";
import "./thoughts.css";

interface PathSelection {
  chosen?: ThoughtPath;
  onChoose?(path: ThoughtPath): void;
}

/** Draws a tree of thoughts, finished or still growing. */
export function Tree({ tree, growing, ...selection }: { tree: ThoughtTree; growing?: boolean } & PathSelection) {
  const { first } = thoughtPathsOf(tree);
  return (
    <section
      aria-label={t("Steps that were considered")}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else that takes the focus.
      tabIndex={0}
      className="@container size-full overflow-auto -outline-offset-2"
    >
      <div className="flex min-h-full flex-col gap-2 p-4">
        {notesOn(tree).map((note) => (
          <Notice key={note} tone="warning">
            {translate(note)}
          </Notice>
        ))}
        {first.length > 0 ? (
          <div className="thoughts sm:my-auto">
            <Branches paths={first} growing={growing} {...selection} />
          </div>
        ) : (
          growing && (
            <p className="m-auto flex items-center gap-2 text-muted">
              <LoaderCircle className="animate-spin" /> {t("Thinking of first steps…")}
            </p>
          )
        )}
      </div>
    </section>
  );
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function Branches({ paths, ...rest }: { paths: readonly ThoughtPath[]; growing?: boolean } & PathSelection) {
  const { chosen, onChoose, growing } = rest;
  return (
    <ul>
      {paths.map((path) => {
        const { end, next } = path;
        const onPath = chosen?.thoughts.includes(end) ?? false;
        const look = onPath
          ? "border-accent bg-raised ring-1 ring-accent"
          : isPruned(end)
            ? "border-dashed border-line-strong"
            : "border-line-strong bg-raised shadow-card";
        const className = `thought relative block w-full rounded-lg border px-2.5 py-1.5 text-left ${look}`;
        const content = <ThoughtContent thought={end} onPath={onPath} growing={growing} />;
        return (
          <li key={end.id} data-pruned={isPruned(end) || undefined} data-chosen={onPath || undefined}>
            {onChoose ? (
              <button
                ref={path === chosen ? bringIntoView : undefined}
                type="button"
                aria-pressed={onPath}
                data-thought-id={end.id}
                className={`${className} scroll-m-4 hover:border-accent`}
                onClick={() => onChoose(path)}
              >
                {content}
              </button>
            ) : (
              <div data-thought-id={end.id} className={className}>
                {content}
              </div>
            )}
            {next.length > 0 && <Branches paths={next} {...rest} />}
          </li>
        );
      })}
    </ul>
  );
}

function ThoughtContent({ thought, onPath, growing }: { thought: Thought; onPath: boolean; growing?: boolean }) {
  const { score, flag, reason, description, deadEnd } = thought;
  const pruned = isPruned(thought);
  const label = flag ? t("Guessed score") : cutText(thought);
  const remark = (flag && translate(flag)) ?? reason ?? description;
  return (
    <>
      <span className="flex items-start gap-1.5">
        {onPath && (
          <Check className="absolute -top-1 -left-1.5 size-3.5! rounded-full bg-accent stroke-3! p-0.5 text-white" />
        )}
        <span
          dir="auto"
          className={`line-clamp-2 flex-1 leading-[18px] font-medium wrap-anywhere ${pruned ? "text-muted" : ""}`}
        >
          {shownTitleOf(thought)}
        </span>{" "}
        {score !== undefined ? (
          <span className={`text-xs leading-[18px] font-semibold tabular-nums ${pruned ? "text-muted" : ""}`}>
            {scoreText(score)}
          </span>
        ) : (
          growing && (
            <LoaderCircle
              role="img"
              aria-label={t("Being scored")}
              className="mt-0.5 size-3.5! animate-spin text-muted"
            />
          )
        )}
      </span>{" "}
      <span
        title={remark}
        className={`mt-0.5 text-xs text-muted wrap-anywhere ${thought.cut ? "line-clamp-1" : "line-clamp-2"}`}
      >
        {label && (
          <span className={`font-medium ${flag ? "text-notice" : "text-ink"}`}>
            {flag && <Flag className="mr-1 inline size-3! align-[-1px]" />}
            {pruned && <Scissors className="mr-1 inline size-3! align-[-1px]" />}
            {t("{label}.", { label })}{" "}
          </span>
        )}
        <bdi>{remark}</bdi>
      </span>
      {deadEnd && (
        <span title={translate(deadEnd)} className="mt-0.5 line-clamp-2 text-xs text-notice wrap-anywhere">
          {translate(deadEnd)}
        </span>
      )}
    </>
  );
}
