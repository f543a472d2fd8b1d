import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { quote } from "../../../base/text";
import { runsOnEngine } from "../../../llm/built-in";
import type { ListedModel } from "../../../llm/endpoint-check";
import type { Price } from "../../../llm/prompt";
import { chatModels, type ModelSettings, modelNames } from "../../../llm/settings";
import { formatAmount, parseDollars } from "../../../plan/amount";

type Side = "input" | "output";
type SavedPrices = ModelSettings["prices"];

/** The text in each model's two fields. */
export type PriceInputs = ReadonlyMap<string, Partial<Record<Side, string>>>;
export type ListedPrices = ReadonlyMap<string, Price>;

export interface PricedModel {
  name: string;
  /** An embedding model, which has no output price. */
  embeds: boolean;
}

/** The models in use that may cost money. */
export function pricedModels(settings: ModelSettings): PricedModel[] {
  const chatting = chatModels(settings);
  return modelNames(settings)
    .filter((name) => !runsOnEngine(settings, name))
    .map((name) => ({ name, embeds: !chatting.includes(name) }));
}

export function priceInputsOf(saved: SavedPrices = {}): PriceInputs {
  const own = Object.entries(saved).filter(([, { listed }]) => !listed);
  return new Map(
    own.map(([name, { input, output }]) => [name, { input: formatAmount(input), output: formatAmount(output) }]),
  );
}

/** The prices in the provider's model list or, until that has loaded, the ones saved from its last list. */
export function listedPrices(list: readonly ListedModel[] | undefined, saved: SavedPrices = {}): ListedPrices {
  if (!list) return new Map(Object.entries(saved).filter(([, { listed }]) => listed));
  return new Map(list.flatMap(({ name, price }) => (price ? [[name, price]] : [])));
}

export function sidesOf({ embeds }: PricedModel): Side[] {
  return embeds ? ["input"] : ["input", "output"];
}

export function hasPriceInput(typed: PriceInputs, model: PricedModel): boolean {
  return sidesOf(model).some((side) => typed.get(model.name)?.[side]?.trim());
}

/**
 * A typed price overrides the provider's list, and is saved even for a model that is no longer in use. `usual` fills an
 * empty field beside a typed one. It is not saved otherwise, so that a newer catalogue takes effect.
 */
export function pricesToSave(
  inUse: readonly PricedModel[],
  typed: PriceInputs,
  listed: ListedPrices,
  usual = listed,
): SavedPrices {
  const prices = new Map<string, NonNullable<SavedPrices>[string]>();
  for (const [name, { input = "", output = "" }] of typed) {
    const [read, written] = [parseDollars(input), parseDollars(output)];
    if (read !== undefined && written !== undefined) prices.set(name, { input: read, output: written });
  }
  for (const model of inUse) {
    const { name } = model;
    const offered = listed.get(name);
    if (hasPriceInput(typed, model)) prices.set(name, readPrice(model, typed, usual.get(name)));
    else if (offered) prices.set(name, { ...offered, listed: true });
  }
  return prices.size > 0 ? Object.fromEntries(prices) : undefined;
}

function readPrice({ name, embeds }: PricedModel, typed: PriceInputs, offered: Price | undefined): Price {
  const read = (side: Side) => {
    const text = typed.get(name)?.[side]?.trim();
    const amount = text ? parseDollars(text) : offered?.[side];
    if (amount !== undefined) return amount;
    throw new Refusal(
      text
        ? msg(
            "The {side, select, input {input} other {output}} price of {name}, {typed}, is not an amount of dollars. One looks like 2.50.",
            { side, name, typed: quote(text) },
          )
        : msg("Enter the {side, select, input {input} other {output}} price of {name} too, or neither.", {
            side,
            name,
          }),
    );
  };
  return { input: read("input"), output: embeds ? 0 : read("output") };
}
