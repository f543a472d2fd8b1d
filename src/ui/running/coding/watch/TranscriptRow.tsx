import { ChevronRight, CircleCheck, CircleSlash, CircleX, LoaderCircle } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { t, tc, translate } from "../../../../base/i18n";
import { excerpt } from "../../../../base/text";
import { revealHiddenCharacters } from "../../../../engine/journal/tool-calls/describe-call";
import { Button } from "../../../kit/Button";
import { Markdown } from "../../../kit/Markdown";
import { CODE_BOX_CLASSES } from "../../tool-calls/Verbatim";
import type { CommandItem, ToolItem, TranscriptItem } from "./transcript-items";

/** Of a longer text, only this much is drawn until the reader asks for all of it. */
const SHOWN_LENGTH = 6000;

const STATUSES = {
  running: { icon: LoaderCircle, label: t("Running"), classes: "animate-spin text-running still:animate-none" },
  done: { icon: CircleCheck, label: t("Done"), classes: "text-done" },
  failed: { icon: CircleX, label: t("Failed"), classes: "text-failed" },
  unfinished: { icon: CircleSlash, label: t("Did not finish"), classes: "text-muted" },
};

const ROLES: Record<CommandItem["role"], string> = { setup: t("Setup"), command: t("Command"), check: t("Check") };

interface RowProps<Item> {
  item: Item;
  /** The row may still change. */
  isLive: boolean;
  isLast?: boolean;
}

/** All of its text comes from an agent or a command. */
export const TranscriptRow = memo(function TranscriptRow({ item, isLive, isLast }: RowProps<TranscriptItem>) {
  switch (item.type) {
    case "step":
      return <p className="caption px-2 py-1 wrap-anywhere">{translate(item.text)}</p>;
    case "message":
      return (
        <div className="px-2 py-1">
          {item.text.length > SHOWN_LENGTH ? (
            <Text fromEnd text={item.text} />
          ) : (
            <Markdown text={item.text} streaming={isLive} />
          )}
        </div>
      );
    case "prompt":
    case "thought":
      return (
        <Folded label={item.type === "prompt" ? t("Prompt") : tc("agent", "Thought")} summary={item.text} quiet>
          <Text text={item.text} />
        </Folded>
      );
    case "tool":
      return <ToolRow item={item} isLive={isLive} />;
    case "command":
      return <CommandRow item={item} isLive={isLive} isLast={isLast} />;
  }
});

function ToolRow({ item: { title, kind, status, input, output }, isLive }: RowProps<ToolItem>) {
  const shown = status === "completed" ? "done" : status === "failed" ? "failed" : isLive ? "running" : "unfinished";
  return (
    <Folded summary={title || kind || t("Tool call")} status={shown}>
      {!input && <Text text={revealHiddenCharacters(title ?? "")} />}
      {input && <Text text={revealHiddenCharacters(input)} />}
      {output && <Text fromEnd text={output} />}
    </Folded>
  );
}

function CommandRow({ item: { role, command, output, exit }, isLive, isLast }: RowProps<CommandItem>) {
  const status = exit ? (exit.exitCode === 0 ? "done" : "failed") : isLive ? "running" : "unfinished";
  const ending = exit?.problem
    ? translate(exit.problem)
    : exit?.exitCode === null
      ? t("It was stopped.")
      : t("It exited with {exitCode}.", { exitCode: `${exit?.exitCode}` });
  return (
    <Folded
      label={ROLES[role]}
      summary={command}
      status={status}
      opensItself={status === "running" || (status === "failed" && isLast)}
    >
      <Text fromEnd text={`$ ${revealHiddenCharacters(command)}\n${output}`.trimEnd()} />
      {exit && <p className="text-xs text-muted wrap-anywhere">{ending}</p>}
    </Folded>
  );
}

interface FoldedProps {
  label?: string;
  summary: string;
  status?: keyof typeof STATUSES;
  quiet?: boolean;
  /** Until the reader opens or closes it. */
  opensItself?: boolean;
  children: ReactNode;
}

function Folded({ label, summary, status, quiet, opensItself = false, children }: FoldedProps) {
  const [chosen, setChosen] = useState<boolean>();
  const isOpen = chosen ?? opensItself;
  const look = status && STATUSES[status];
  return (
    <>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setChosen(!isOpen)}
        className={`flex h-6 w-full items-center gap-1.5 rounded-md px-2 text-left text-xs -outline-offset-2 hover:bg-wash ${quiet ? "text-muted" : ""}`}
      >
        <ChevronRight className={`-ml-0.5 size-3.5 text-muted transition-transform ${isOpen ? "rotate-90" : ""}`} />
        {label && <span className="font-medium">{label} </span>}
        <bdi className="min-w-0 flex-1 truncate">{revealHiddenCharacters(excerpt(summary.slice(0, 400), 120))}</bdi>
        {look && <look.icon role="img" aria-label={look.label} className={`size-3.5 ${look.classes}`} />}
      </button>
      {isOpen && <div className="flex flex-col gap-1 px-2 pt-0.5 pb-2">{children}</div>}
    </>
  );
}

function Text({ text, fromEnd }: { text: string; fromEnd?: boolean }) {
  const [isWhole, setWhole] = useState(false);
  const isCut = !isWhole && text.length > SHOWN_LENGTH;
  const part = fromEnd ? `…${text.slice(-SHOWN_LENGTH)}` : `${text.slice(0, SHOWN_LENGTH)}…`;
  return (
    <div className={`flex gap-1 ${fromEnd ? "flex-col-reverse" : "flex-col"}`}>
      <pre dir="ltr" className={CODE_BOX_CLASSES}>
        {isCut ? part : text}
      </pre>
      {isCut && (
        <Button small tone="quiet" className="self-start" onClick={() => setWhole(true)}>
          {t("Show all {count, number} characters", { count: text.length })}
        </Button>
      )}
    </div>
  );
}
