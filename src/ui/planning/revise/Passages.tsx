import { type ReactNode, useEffect, useRef, useState } from "react";
import { t } from "../../../base/i18n";
import { excerpt } from "../../../base/text";
import { isWatched } from "../../../engine/status/watched";
import { composerOf } from "../../editor/composer";
import { useEditor, useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { blocksIn } from "../../kit/source-positions";
import { subjectIn } from "./use-selected-passage";

interface PassagesProps {
  /** The id of the subtask whose outcome this is. Absent for the answer. */
  subtask?: string;
  className?: string;
  children: ReactNode;
}

/** Text whose passages can be talked about. A keyboard cannot select text, so it gets a list that shows only in focus. */
export function Passages({ subtask = "", className, children }: PassagesProps) {
  const editor = useEditor();
  const hasConversation = useView(({ state }) => !isWatched(state));
  const text = useRef<HTMLDivElement>(null);
  const list = useRef<HTMLSelectElement>(null);
  const [blocks, setBlocks] = useState<ReturnType<typeof blocksIn>>();
  useEffect(() => {
    if (blocks) list.current?.focus();
  }, [blocks]);
  const showList = () => setBlocks(text.current ? blocksIn(text.current) : []);
  const talk = () => {
    const chosen = subjectIn(editor.plan, subtask, blocks?.[list.current?.selectedIndex ?? 0]);
    composerOf(editor).setState({ chosen, focusRequest: "message" });
  };
  return (
    <div className={className}>
      {hasConversation && (
        // biome-ignore lint/a11y/noStaticElementInteractions: it only notes that the focus has left its controls.
        <div
          className="flex items-center gap-2 not-focus-within:sr-only focus-within:mb-3 print:hidden"
          onBlur={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || setBlocks(undefined)}
        >
          {blocks && (
            <select ref={list} aria-label={t("Passage")} className="field min-w-0 flex-1">
              {blocks.map((block) => (
                <option key={`${block.from}-${block.to}`}>{excerpt(block.text, 70)}</option>
              ))}
            </select>
          )}
          <Button small onClick={blocks ? talk : showList}>
            {blocks ? t("Talk about it") : t("Choose a passage")}
          </Button>
        </div>
      )}
      <div ref={text} data-passages={subtask}>
        {children}
      </div>
    </div>
  );
}
