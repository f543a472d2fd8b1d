import { Copy } from "lucide-react";
import { t } from "../../../base/i18n";
import { copyText } from "../../../browser/clipboard";
import { answerCaveats } from "../../../engine/status/caveats";
import { prependCaveats } from "../../../sharing/cited-answer";
import { CommandButton } from "../../editor/CommandButton";
import { useCommands } from "../../editor/command-table";
import { useView } from "../../editor/editor";
import { IconButton } from "../../kit/Button";
import { Markdown } from "../../kit/Markdown";
import { showError, showToast } from "../../kit/toast";
import { PanelHeader, SidePanel } from "../../kit/Workspace";
import { CaveatList } from "../../running/answer/CaveatList";
import { DownloadMenu } from "../../running/answer/DownloadMenu";
import { followedAnswerOf } from "../supervision/followed-answer";

/** Shows the outcome that an agent wrote when it finished the plan, or the answer in a followed file. */
export function OutcomePanel() {
  const commands = useCommands();
  const isFollowed = useView(({ state }) => state.followed !== undefined);
  const outcome = useView(({ state }) => followedAnswerOf(state) ?? state.plan.outcome);
  const title = isFollowed ? t("Answer") : t("Outcome");
  const caveats = useView(({ state }) => answerCaveats(state.plan));
  const copy = (text: string) =>
    copyText(prependCaveats(text, caveats)).then(() => showToast({ text: t("Copied as Markdown.") }), showError);
  return (
    <SidePanel label={title} size={outcome ? "answer" : "inspector"}>
      <PanelHeader title={title}>
        {outcome && <IconButton icon={Copy} label={t("Copy")} onClick={() => copy(outcome)} />}
        {isFollowed && <DownloadMenu />}
        <CommandButton command={commands.deselect} />
      </PanelHeader>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus. */}
      <div tabIndex={0} className="min-h-0 flex-1 animate-fade overflow-y-auto px-6 py-5 text-[14px] -outline-offset-2">
        {outcome ? (
          <>
            <CaveatList caveats={caveats} className="mb-5" />
            <Markdown text={outcome} />
          </>
        ) : (
          <p className="text-muted">{t("The agent wrote no outcome for this plan.")}</p>
        )}
      </div>
    </SidePanel>
  );
}
