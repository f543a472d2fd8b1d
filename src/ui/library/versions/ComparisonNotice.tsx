import { t } from "../../../base/i18n";
import { useEditor } from "../../editor/editor";
import { Notice } from "../../kit/Notice";
import { exitReplay } from "../../running/timeline/use-past";
import { useVersionComparison } from "./use-comparison";

export function ComparisonNotice() {
  const editor = useEditor();
  const comparison = useVersionComparison();
  if (!comparison) return null;
  const { chosen, other } = comparison;
  const [earlier, later] = [Math.min(chosen, other), Math.max(chosen, other)];
  return (
    <Notice banner tone="history" actions={[{ label: t("Back to now"), onClick: () => exitReplay(editor) }]}>
      <strong className="font-semibold">
        {earlier === later
          ? t("Version {number}.", { number: earlier })
          : t("From version {earlier} to {later}.", { earlier, later })}
      </strong>{" "}
      <span className="max-sm:sr-only">{t("The plan cannot be edited while you compare.")}</span>
    </Notice>
  );
}
