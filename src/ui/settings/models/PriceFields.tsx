import { t, tc } from "../../../base/i18n";
import { formatAmount } from "../../../plan/amount";
import { Disclosure } from "../../kit/Disclosure";
import { hasPriceInput, type ListedPrices, type PricedModel, type PriceInputs, sidesOf } from "./prices";

interface PriceFieldsProps {
  models: readonly PricedModel[];
  typed: PriceInputs;
  /** The prices that apply where a field is empty. */
  usual: ListedPrices;
  startsOpen: boolean;
  onChange(typed: PriceInputs): void;
}

export function PriceFields({ models, typed, usual, startsOpen, onChange }: PriceFieldsProps) {
  const entered = models.filter((model) => hasPriceInput(typed, model)).length;
  const known = models.filter((model) => hasPriceInput(typed, model) || usual.has(model.name)).length;
  const source = entered === 0 ? tc("price", "Known") : tc("price", "Entered");
  const hint =
    known === 0
      ? t("Not known")
      : known < models.length
        ? t("Known for {known} of {total}", { known, total: models.length })
        : source;
  return (
    <Disclosure title={t("Prices")} hint={hint} startsOpen={startsOpen}>
      <p className="text-xs text-muted">
        {models.length === 0
          ? t("Choose a model first.")
          : t("In dollars for a million tokens. An empty field takes the known price, if there is one, shown in grey.")}
      </p>
      {models.length > 0 && (
        <div className="grid grid-cols-[1fr_5.5rem_5.5rem] items-center gap-x-2 gap-y-1.5">
          <span className="caption col-start-2">{tc("price", "Input")}</span>
          <span className="caption">{tc("price", "Output")}</span>
          {models.map((model) => {
            const { name } = model;
            const offered = usual.get(name);
            return [
              <span key={name} className="col-start-1 wrap-anywhere">
                {name}
              </span>,
              sidesOf(model).map((side) => (
                <input
                  key={side}
                  aria-label={
                    side === "input" ? t("Input price of {name}", { name }) : t("Output price of {name}", { name })
                  }
                  className="field tabular-nums"
                  inputMode="decimal"
                  autoComplete="off"
                  placeholder={offered && formatAmount(offered[side])}
                  value={typed.get(name)?.[side] ?? ""}
                  onChange={({ target }) =>
                    onChange(new Map(typed).set(name, { ...typed.get(name), [side]: target.value }))
                  }
                />
              )),
            ];
          })}
        </div>
      )}
    </Disclosure>
  );
}
