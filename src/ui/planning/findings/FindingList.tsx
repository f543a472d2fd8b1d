import { TriangleAlert, X } from "lucide-react";
import { useId, useState } from "react";
import { formatList, t, translate } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import type { Finding } from "../../../engine/journal/finding";
import { graphOf } from "../../../plan/graph";
import { type Plan, shownTitleOf } from "../../../plan/schema";
import { dismissFinding } from "../../../planning/checks/findings";
import { type Editor, useEditor } from "../../editor/editor";
import { Button, IconButton } from "../../kit/Button";
import { applyFix } from "./finding-commands";

const INITIAL_ROWS = 5;
const PAGE_SIZE = 50;

const CRITIC_LABELS: Partial<Record<Finding["check"], string>> = {
  complete: t("Critic: something is missing"),
  independent: t("Critic: work overlaps"),
  verifiable: t("Critic: hard to judge"),
  other: t("Critic"),
};

interface Props {
  plan: Plan;
  findings: readonly Finding[];
  /** The id of the subtask whose inspector shows the list. Findings do not link to that subtask. */
  subtaskId?: string;
  /** Lists one finding until more are asked for. */
  firstOnly?: boolean;
  textOnly?: boolean;
  /** Moves the focus away before a finding is removed. */
  onResolve(): void;
}

export function FindingList({ findings, firstOnly, ...props }: Props) {
  const [added, setAdded] = useState(0);
  const limit = (firstOnly ? 1 : INITIAL_ROWS) + added;
  const more = Math.min(PAGE_SIZE, findings.length - limit);
  if (findings.length === 0) return null;
  return (
    <ul aria-label={t("Problems")} className="divide-y rounded-lg border">
      {findings.slice(0, limit).map((finding) => (
        <Item key={finding.key} finding={finding} {...props} />
      ))}
      {more > 0 && !props.textOnly && (
        <li className="p-1">
          <Button small tone="quiet" onClick={() => setAdded(added + more)}>
            {t("Show {count, number} more", { count: more })}
          </Button>
        </li>
      )}
    </ul>
  );
}

function Item({ plan, finding, subtaskId, textOnly, onResolve }: Omit<Props, "findings"> & { finding: Finding }) {
  const editor = useEditor();
  const messageId = useId();
  const { key, check, ids, message, fix } = finding;
  const others = ids.filter((id) => id !== subtaskId).flatMap((id) => graphOf(plan).get(id) ?? []);
  const names = formatList(atMost(others.map(shownTitleOf)));
  const about = subtaskId === undefined ? names : t("With {names}", { names });
  // From a card it leads to the next of the finding's cards, so that each can be reached in turn.
  const next = others[Math.max(0, ids.indexOf(subtaskId ?? "")) % others.length];
  const resolveWith = (command: (editor: Editor) => unknown) => () => {
    onResolve();
    editor.perform(command);
  };

  return (
    <li className="flex items-start gap-2 py-2 pr-1 pl-2.5">
      <TriangleAlert className="mt-0.5 text-notice" />
      <div className="flex min-w-0 flex-1 flex-col items-start gap-1 wrap-anywhere">
        {CRITIC_LABELS[check] && <p className="font-medium">{CRITIC_LABELS[check]}</p>}
        {next &&
          (textOnly ? (
            <p dir="auto" className="line-clamp-2 font-medium">
              {about}
            </p>
          ) : (
            <button
              type="button"
              dir="auto"
              onClick={() => editor.show(next.id)}
              className="-my-0.5 min-h-6 rounded-sm text-start font-medium underline decoration-muted/50 underline-offset-3 hover:decoration-ink"
            >
              {about}
            </button>
          ))}
        <p id={messageId} dir="auto" className={textOnly ? "pr-1.5" : "not-first:-mr-7"}>
          {translate(message)}
        </p>
        {fix && !textOnly && (
          <Button
            small
            className="mt-0.5"
            aria-describedby={messageId}
            onClick={resolveWith(() => applyFix(editor, finding))}
          >
            {"label" in fix ? translate(fix.label) : t("See the fix")}
          </Button>
        )}
      </div>
      {!textOnly && (
        <IconButton
          icon={X}
          label={t("Ignore this problem")}
          aria-describedby={messageId}
          className="-my-1 size-7!"
          onClick={resolveWith(({ live }) => dismissFinding(live, key))}
        />
      )}
    </li>
  );
}
