import { Check, ChevronDown } from "lucide-react";
import { t, translate } from "../../../base/i18n";
import { describeError, excerpt, quote } from "../../../base/text";
import type { Parts } from "../../../formats/format";
import { Button } from "../../kit/Button";
import { Menu } from "../../kit/Menu";
import { showError } from "../../kit/toast";

/** Chooses among the tags or diagrams of one file. */
export function PartPicker({
  parts: { noun, names, chosen },
  open,
}: {
  parts: Parts;
  open(name: string): Promise<unknown>;
}) {
  const choose = (name: string) =>
    open(name).catch((error) =>
      showError(
        t("{name} could not be opened. {cause}", { name: quote(translate(name)), cause: describeError(error) }),
      ),
    );
  const items = names.map((name) => ({
    label: translate(name),
    icon: Check,
    checked: name === chosen,
    onSelect: () => name !== chosen && choose(name),
  }));
  return (
    <Menu items={items}>
      <Button small icon={ChevronDown} className="flex-row-reverse">
        {names.includes(chosen)
          ? t(
              "{kind, select, tag {Tag {number} of {total}} diagram {Diagram {number} of {total}} order {Dependencies from} plan {Plan {number} of {total}} other {Part {number} of {total}}}: {name}",
              {
                kind: noun,
                number: names.indexOf(chosen) + 1,
                total: names.length,
                name: excerpt(translate(chosen), 24),
              },
            )
          : t(
              "{kind, select, tag {Choose another tag} diagram {Choose another diagram} order {Choose another order} plan {Choose another plan} other {Choose another part}}",
              { kind: noun },
            )}
      </Button>
    </Menu>
  );
}
