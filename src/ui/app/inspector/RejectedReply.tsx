import { Check } from "lucide-react";
import { t } from "../../../base/i18n";
import type { OutcomeRecord } from "../../../engine/journal/outcome-history";
import { keepReply } from "../../../engine/scheduler/outcome-edits";
import type { Subtask } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { CheckedMarkdown } from "../../running/tool-calls/Sources";
import { Section } from "../../views/inspector/fields";

interface RejectedReplyProps {
  subtask: Subtask;
  reply: OutcomeRecord;
  /** It is the table of a subtask's items, which their grid shows. */
  isTable?: boolean;
}

/** A check can be wrong, and the reply was paid for, so the user may keep it anyway. */
export function RejectedReply({ subtask: { id }, reply, isTable }: RejectedReplyProps) {
  const editor = useEditor();
  const keep = async () => {
    if (await editor.edit(keepReply(id, reply))) editor.camera?.focus(id);
  };
  return (
    <Section>
      <div className="-my-1 flex min-h-7 items-center">
        <h3 className="caption mr-auto">{isTable ? t("Incomplete table") : t("Rejected reply")}</h3>
        <Button small icon={Check} onClick={() => editor.perform(keep)}>
          {isTable ? t("Keep it as it is") : t("Keep this reply")}
        </Button>
      </div>
      {!isTable && <CheckedMarkdown text={reply.text} />}
    </Section>
  );
}
