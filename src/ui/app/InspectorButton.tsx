import { MessageCircleQuestionMark, PanelBottomOpen } from "lucide-react";
import { t } from "../../base/i18n";
import { openQuestions } from "../../plan/questions";
import { useEditor, useView } from "../editor/editor";
import { Button, IconButton } from "../kit/Button";

/** A narrow screen has no inspector until this opens it, so it also says what is waiting there. */
export function InspectorButton() {
  const editor = useEditor();
  const questions = useView(({ state }) =>
    state.run ? 0 : openQuestions(state.plan).filter(({ answer }) => !answer).length,
  );
  const showPlan = () => editor.showPanel("inspector");
  return (
    <div className="flex shrink-0 md:hidden">
      {questions > 0 ? (
        <Button small icon={MessageCircleQuestionMark} className="text-accent-ink" onClick={showPlan}>
          {t("{count, plural, one {# question} other {# questions}}", { count: questions })}
        </Button>
      ) : (
        <IconButton icon={PanelBottomOpen} label={t("About this plan")} onClick={showPlan} />
      )}
    </div>
  );
}
