import { ChevronLeft, Copy, RotateCcw } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { t } from "../../../base/i18n";
import type { Version } from "../../../insights/versions/version-log";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { useOptimisticValue } from "../../kit/use-optimistic-value";
import { exitReplay } from "../../running/timeline/use-past";
import { Section } from "../../views/inspector/fields";
import { DifferenceList } from "./DifferenceList";
import type { Comparison } from "./use-comparison";
import { VersionSummary } from "./VersionSummary";
import { fork, restore } from "./version-actions";

interface ChosenVersionProps {
  versions: readonly Version[];
  comparison: Comparison;
  onCompare(other: number): Promise<void>;
}

export function ChosenVersion({ versions, comparison, onCompare }: ChosenVersionProps) {
  const editor = useEditor();
  const [busy, setBusy] = useState(false);
  const facts = useRef<HTMLDivElement>(null);
  useEffect(() => facts.current?.focus(), []);
  const { chosen, other } = comparison;
  const version = versions[chosen - 1];
  const latest = versions.length;
  const act = (action: typeof fork) => () => {
    if (busy) return;
    setBusy(true);
    editor.perform(() => action(editor, chosen).finally(() => setBusy(false)));
  };

  return (
    <div className="relative min-h-0 flex-1 animate-fade overflow-y-auto">
      <Section>
        <Button
          small
          tone="quiet"
          icon={ChevronLeft}
          className="-my-1.5 -ml-2.5 self-start"
          onClick={() => exitReplay(editor)}
        >
          {t("All versions")}
        </Button>
        <div ref={facts} tabIndex={-1} className="outline-none">
          {version && <VersionSummary full version={version} latest={chosen === latest} />}
        </div>
        <div className="flex gap-2">
          {chosen < latest && (
            <Button icon={RotateCcw} className="flex-1" onClick={act(restore)}>
              {t("Restore")}
            </Button>
          )}
          <Button icon={Copy} className="flex-1" onClick={act(fork)}>
            {t("Copy as a new plan")}
          </Button>
        </div>
      </Section>
      {latest > 1 && (
        <>
          <Section>
            <OtherVersion chosen={chosen} other={other} latest={latest} onCompare={onCompare} />
          </Section>
          <DifferenceList comparison={comparison} />
        </>
      )}
    </div>
  );
}

function OtherVersion({
  chosen,
  other: compared,
  latest,
  onCompare,
}: Pick<Comparison, "chosen" | "other"> & Pick<ChosenVersionProps, "onCompare"> & { latest: number }) {
  const [other, show] = useOptimisticValue(compared);
  const compareWith = (number: number) => show(number, onCompare(number));
  const [draft, setDraft] = useState<string>();
  const exists = (text: string) => /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= latest;
  const wrong = draft !== undefined && draft !== "" && !exists(draft);
  const shortcuts = [
    [t("Previous"), chosen - 1, chosen > 1],
    [t("Now"), latest, chosen < latest],
  ] as const;
  return (
    <>
      <div className="flex items-center gap-1">
        <label className="caption flex flex-1 items-center gap-2 whitespace-nowrap">
          {t("Compare with")}
          <input
            type="number"
            aria-label={t("Compare with version")}
            aria-invalid={wrong}
            min={1}
            max={latest}
            value={draft ?? other}
            onChange={({ target: { value } }) => {
              setDraft(value);
              if (exists(value)) compareWith(Number(value));
            }}
            onBlur={() => setDraft(undefined)}
            className="field w-20 text-ink tabular-nums"
          />
        </label>
        {shortcuts.map(
          ([label, number, offered]) =>
            offered && (
              <Button
                key={label}
                small
                tone="quiet"
                aria-pressed={other === number}
                className="aria-pressed:bg-wash aria-pressed:text-ink"
                onClick={() => compareWith(number)}
              >
                {label}
              </Button>
            ),
        )}
      </div>
      {wrong && (
        <p role="alert" className="-mt-1 text-xs text-failed">
          {t("The versions go from 1 to {latest}.", { latest })}
        </p>
      )}
    </>
  );
}
