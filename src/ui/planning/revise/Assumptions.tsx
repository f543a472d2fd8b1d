import { MessageSquare } from "lucide-react";
import { t } from "../../../base/i18n";
import { type Edit, revisePlan } from "../../../plan/edits";
import type { Plan } from "../../../plan/schema";
import { composerOf } from "../../editor/composer";
import { useEditor } from "../../editor/editor";
import { useFieldDraft } from "../../editor/use-field-draft";
import { IconButton } from "../../kit/Button";

/** Each assumption is a field like any other, and can be made the subject of a message. The last field adds one. */
export function Assumptions({ plan: { assumptions = [] } }: { plan: Plan }) {
  return (
    <div>
      <h3 className="caption">{t("Assumptions")}</h3>
      <ul>
        {[...[...assumptions, ""].entries()].map(([index, text]) => (
          <Assumption key={index} text={text} index={index} />
        ))}
      </ul>
    </div>
  );
}

/** Each line of the text becomes an assumption, so an empty text drops it. */
function replaceAssumption(was: string, text: string): Edit {
  const lines = text.split("\n").map((line) => line.trim());
  return (plan) => {
    const { assumptions: all = [] } = plan;
    const replaced = all.includes(was) ? all.toSpliced(all.indexOf(was), 1, ...lines) : [...all, ...lines];
    const assumptions = [...new Set(replaced)].filter(Boolean);
    return revisePlan({ assumptions: assumptions.length > 0 ? assumptions : null })(plan);
  };
}

function Assumption({ text, index }: { text: string; index: number }) {
  const editor = useEditor();
  const { draft: _, ...typing } = useFieldDraft(text, (typed) => replaceAssumption(text, typed), true);
  const choose = () => composerOf(editor).setState({ chosen: { assumption: text }, focusRequest: "message" });
  return (
    <li className="-mx-2 flex items-start">
      <textarea
        aria-label={text ? t("Assumption {number}", { number: index + 1 }) : t("Add an assumption")}
        placeholder={text ? undefined : t("Add an assumption")}
        dir="auto"
        {...typing}
        className="field field-quiet field-sizing-content min-w-0 flex-1 resize-none"
      />
      {text && (
        <IconButton
          icon={MessageSquare}
          label={t("Talk about assumption {number}", { number: index + 1 })}
          onClick={choose}
        />
      )}
    </li>
  );
}
