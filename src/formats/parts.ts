import { atMost, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import type { Parts } from "./format";

/** Selects the `wanted` part by name, ignoring case, or by 1-based number. Defaults to `usual`. */
export function choosePart(
  noun: Parts["noun"],
  names: readonly string[],
  wanted?: string,
  usual = names[0] ?? "",
): Parts {
  if (wanted === undefined) return { noun, names, chosen: usual };
  const chosen =
    names.find((name) => name === wanted) ??
    names.find((name) => name.toLowerCase() === wanted.toLowerCase()) ??
    names[Number(wanted) - 1];
  if (chosen !== undefined) return { noun, names, chosen };
  throw new Refusal(
    msg(
      "It has no {noun, select, tag {tag} diagram {diagram} plan {plan} order {order} other {part}} {name}. It has {names}.",
      { noun, name: quote(wanted), names: atMost(names.map(quote), 12) },
    ),
  );
}
