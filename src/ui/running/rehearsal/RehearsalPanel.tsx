import { X } from "lucide-react";
import { formatPercent } from "../../../base/format";
import { t } from "../../../base/i18n";
import { MERGE } from "../../../engine/journal/events";
import { timeText } from "../../../insights/estimate/describe-estimate";
import type { Rehearsal } from "../../../insights/rehearsal";
import type { Plan } from "../../../plan/schema";
import { useEditor, useView } from "../../editor/editor";
import { IconButton } from "../../kit/Button";
import { ProgressBar } from "../../kit/ProgressBar";
import { PanelHeader, SidePanel } from "../../kit/Workspace";
import { Section } from "../../views/inspector/fields";
import { CriticalPath } from "../estimate/CriticalPath";
import type { Frame } from "./player";
import { endRehearsal } from "./RehearsalNotice";
import { stateAt } from "./scene";
import { assumptionsOf, bottleneckText, timeSavedText } from "./summary";
import { usePlayerState } from "./use-player-state";

export function RehearsalPanel() {
  const editor = useEditor();
  const plan = useView(({ state }) => state.plan);
  const { phase, frame } = usePlayerState((player) => player);
  return (
    <SidePanel label={t("Rehearsal")} hiddenWhenNarrow={phase !== "over"}>
      <PanelHeader title={t("Rehearsal")}>
        <IconButton icon={X} label={t("Close")} onClick={() => endRehearsal(editor)} />
      </PanelHeader>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus. */}
      <div tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2">
        {phase === "over" ? (
          <>
            <TimeSaved plan={plan} frame={frame} />
            <CriticalPath
              plan={plan}
              path={timedPath(frame.rehearsal)}
              withTimes={frame.withTimes}
              onShow={(id) => editor.show(id)}
            />
          </>
        ) : (
          <Progress frame={frame} />
        )}
        {frame && (
          <Section title={t("What it assumes")}>
            <ul className="-mt-1 flex flex-col gap-1.5 text-xs text-muted">
              {assumptionsOf(plan, frame).map((sentence) => (
                <li key={sentence}>{sentence}</li>
              ))}
            </ul>
          </Section>
        )}
      </div>
    </SidePanel>
  );
}

function timedPath({ criticalPath, intervals }: Rehearsal) {
  return criticalPath.map((target) => {
    const { start = 0, end = 0 } = intervals.get(target) ?? {};
    return { target, ms: end - start };
  });
}

function Headline({ caption, ms }: { caption: string; ms: number }) {
  return (
    <div>
      <h3 className="caption">{caption}</h3>
      <p className="text-2xl font-semibold tracking-tight tabular-nums">{timeText(ms)}</p>
    </div>
  );
}

function Progress({ frame }: { frame?: Frame }) {
  if (!frame) {
    return (
      <Section>
        {/* No spinner: only a large plan gets here, and repainting it would slow the scheduling. */}
        <p className="text-muted">{t("Working out the schedule…")}</p>
      </Section>
    );
  }
  const { rehearsal, moment, withTimes } = frame;
  const states = [...rehearsal.intervals].flatMap(([target, interval]) =>
    target === MERGE ? [] : stateAt(interval, moment),
  );
  return (
    <Section>
      {withTimes && <Headline caption={t("Estimated time so far")} ms={Math.max(moment, 0)} />}
      <ProgressBar done={states.filter((state) => state === "DONE").length} total={states.length} />
    </Section>
  );
}

function TimeSaved({ plan, frame }: { plan: Plan; frame: Frame }) {
  const { rehearsal, withTimes } = frame;
  const { scheduled, inSequence } = rehearsal.ms;
  const limit = bottleneckText(plan, frame);
  const bars = [
    { label: t("As planned"), ms: scheduled, tint: "bg-accent" },
    { label: t("One at a time"), ms: inSequence, tint: "bg-arrow" },
  ];
  return (
    <Section>
      {withTimes && <Headline caption={t("Estimated time")} ms={scheduled} />}
      <p className="not-first:-mt-2">{timeSavedText(frame)}</p>
      <dl className="grid grid-cols-[auto_1fr_auto] items-center gap-x-3 gap-y-1.5 text-xs">
        {bars.map(({ label, ms, tint }) => (
          <div key={label} className="contents">
            <dt className="text-muted">{label}</dt>
            <dd
              aria-hidden
              className={`h-2 min-w-2 rounded-full ${tint}`}
              style={{ width: `${(100 * ms) / inSequence}%` }}
            />
            <dd className="text-right tabular-nums">{withTimes ? timeText(ms) : formatPercent(ms / inSequence)}</dd>
          </div>
        ))}
      </dl>
      {limit && <p className="text-xs text-muted">{limit}</p>}
    </Section>
  );
}
