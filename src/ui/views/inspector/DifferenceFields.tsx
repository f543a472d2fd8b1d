import { t, tc, translate } from "../../../base/i18n";
import type { Difference } from "../../../insights/versions/differences";
import { Disclosure } from "../../kit/Disclosure";
import { plainText, WordDiff } from "../../kit/WordDiff";
import { DIFF_LABELS } from "../canvas/card-facts";

export const DIFF_COLOURS = { added: "text-done", changed: "text-notice", removed: "text-failed" };
const LONG = 400;

export function DifferenceHeading({ kind, name }: { kind: keyof typeof DIFF_COLOURS; name: string }) {
  return (
    <p className="font-medium wrap-anywhere">
      <span className={`mr-1 text-xs font-semibold ${DIFF_COLOURS[kind]}`}>{DIFF_LABELS[kind]}</span> <bdi>{name}</bdi>
    </p>
  );
}

export function DifferenceField({
  difference: { label, was, is },
  isNew,
}: {
  difference: Difference;
  isNew?: boolean;
}) {
  const [before, after] = [plainText(was), plainText(is)];
  const long = before.length + after.length > LONG;
  const text = (
    <p dir="auto" className="text-xs whitespace-pre-wrap wrap-anywhere">
      {!long && <span className="text-muted">{t("{label}: ", { label: translate(label) })}</span>}
      {isNew ? (
        after
      ) : before === after ? (
        t("{text} (with other contents)", { text: after })
      ) : (
        <>
          {/* Few screen readers announce struck or underlined text, so give them both versions in full. */}
          <span className="sr-only">
            {t("was {before}; became {after}", {
              before: before || tc("value", "empty"),
              after: after || tc("value", "empty"),
            })}
          </span>
          <span aria-hidden>
            <WordDiff before={was} after={is} />
          </span>
        </>
      )}
    </p>
  );
  return long ? <Disclosure title={translate(label)}>{text}</Disclosure> : text;
}
