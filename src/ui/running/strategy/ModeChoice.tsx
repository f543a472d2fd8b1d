import { t } from "../../../base/i18n";
import { Button } from "../../kit/Button";
import { Disclosure } from "../../kit/Disclosure";
import { SearchOffer } from "../../settings/tools/SearchOffer";
import { DriftNotice } from "./DriftNotice";
import { type Approach, adjustMode, approachOf, chooseMode, MODES, useModeChoice } from "./mode";
import { ExplorationFields, StrategyFields } from "./StrategyFields";
import { ThoroughnessField } from "./ThoroughnessField";

/** The next plan's thoroughness, beside the goal, with its settings in a collapsed section. */
export function ModeChoice() {
  const { mode, adjustments } = useModeChoice();
  const approach = approachOf(mode, adjustments);
  const { strategy, exploration } = approach;
  const adjust = (changed: Partial<Approach>) => adjustMode(mode, { ...approach, ...changed });
  return (
    <div className="flex flex-col gap-1">
      <div className="px-1">
        <ThoroughnessField inline modes={MODES} mode={mode} {...approach} onChange={chooseMode} />
      </div>
      {mode === "research" && <SearchOffer />}
      <div className="px-1 [&_summary]:whitespace-nowrap">
        <Disclosure title={t("Adjust")} hint={adjustments[mode] && t("Differs from the defaults")}>
          <div key={mode} className="mb-2 flex flex-col gap-3 rounded-xl border bg-surface p-3.5">
            <div className="grid gap-x-8 gap-y-1.5 sm:grid-cols-2">
              <StrategyFields
                strategy={strategy}
                onChange={(fields) => adjust({ strategy: { ...strategy, ...fields } })}
              />
              {exploration && (
                <ExplorationFields
                  exploration={exploration}
                  onChange={(fields) => adjust({ exploration: { ...exploration, ...fields } })}
                />
              )}
            </div>
            <Button small className="self-start" disabled={!adjustments[mode]} onClick={() => adjust(approachOf(mode))}>
              {t("Reset to the defaults")}
            </Button>
          </div>
        </Disclosure>
      </div>
      {strategy.review === "drift" && <DriftNotice />}
    </div>
  );
}
