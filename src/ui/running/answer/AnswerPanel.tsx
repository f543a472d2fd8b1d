import { Copy, Maximize2, Minimize2, Printer } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { t } from "../../../base/i18n";
import { caveatsBesideAnswer } from "../../../engine/status/caveats";
import { linkCheckForAnswer } from "../../../engine/status/link-check";
import type { ShownAnswer } from "../../../engine/status/shown-answer";
import { isCodingPlan } from "../../../plan/coding";
import { sourcesOfAnswer } from "../../../plan/sources";
import { CommandButton } from "../../editor/CommandButton";
import { useCommands } from "../../editor/command-table";
import { useEditor, useView } from "../../editor/editor";
import { IconButton } from "../../kit/Button";
import { TablesOf } from "../../kit/markdown/TableTools";
import { PanelHeader, SidePanel } from "../../kit/Workspace";
import { Passages } from "../../planning/revise/Passages";
import { shownDelivery } from "../coding/review/shown-delivery";
import { CheckedMarkdown, SourceList } from "../tool-calls/Sources";
import { AnswerChanges } from "./AnswerChanges";
import { ANSWER_COMMANDS } from "./answer-commands";
import { CaveatList } from "./CaveatList";
import { DownloadMenu } from "./DownloadMenu";
import { RunSummaryDisclosure } from "./RunSummaryDisclosure";

const Delivery = lazy(async () => ({ default: (await import("../coding/review/Delivery")).Delivery }));

export function AnswerPanel({ title, shown }: { title: string; shown: ShownAnswer }) {
  const commands = useCommands();
  const answer = useView(({ state }) => shownDelivery(state.plan, shown.text));
  const { caveats, outOfDate } = shown;
  const listed = useView(({ state }) => (outOfDate ? caveats : caveatsBesideAnswer(state.plan)));
  const [wide, setWide] = useState(false);
  const editor = useEditor();

  const sources = useView(({ state }) => sourcesOfAnswer(state.plan));
  const isCoding = useView(({ state }) => isCodingPlan(state.plan));

  return (
    <SidePanel label={t("Answer")} size={wide ? "page" : "answer"}>
      <PanelHeader title={outOfDate ? t("Earlier answer") : t("Answer")}>
        <IconButton icon={Copy} label={t("Copy")} onClick={() => editor.perform(ANSWER_COMMANDS.copyAnswer.run)} />
        <DownloadMenu />
        <IconButton icon={Printer} label={t("Print")} onClick={() => print()} />
        <IconButton
          icon={wide ? Minimize2 : Maximize2}
          label={wide ? t("Show beside the canvas") : t("Widen to a page")}
          onClick={() => setWide(!wide)}
        />
        <CommandButton command={commands.deselect} />
      </PanelHeader>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus. */}
      <div tabIndex={0} className="min-h-0 flex-1 overflow-y-auto -outline-offset-2 print:overflow-visible">
        {isCoding && (
          <Suspense>
            <Delivery outOfDate={outOfDate} />
          </Suspense>
        )}
        {!outOfDate && <RunSummaryDisclosure />}
        <AnswerChanges answer={answer} />
        <Passages
          className={`mx-auto max-w-3xl animate-fade px-6 print:p-0 ${wide ? "py-12 text-base" : "py-5 text-[14px]"}`}
        >
          <article data-answer>
            <CaveatList caveats={listed} className="mb-5" />
            {answer ? (
              <TablesOf value={{ title, caveats }}>
                <CheckedMarkdown by={linkCheckForAnswer} withSourcePositions text={answer} />
              </TablesOf>
            ) : (
              <p className="text-muted">{t("The plan is done. Its last subtask has no written outcome.")}</p>
            )}
            {sources.length > 0 && !outOfDate && (
              <section className="prose">
                <h2>{t("Sources read")}</h2>
                <SourceList label={t("Sources read")} sources={sources} />
              </section>
            )}
          </article>
        </Passages>
      </div>
    </SidePanel>
  );
}
