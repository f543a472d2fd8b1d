import { memo } from "react";
import { t, translate } from "../../../base/i18n";
import type { RequestedCall } from "../../../engine/journal/tool-calls/calls";
import {
  argumentsOf,
  revealHiddenCharacters,
  splitAtHiddenCharacters,
} from "../../../engine/journal/tool-calls/describe-call";

/** Above this, hidden characters are still escaped but not highlighted, since an element for each would be too slow. */
const MAX_HIGHLIGHTED = 500;
const LONG_VALUE_LENGTH = 300;

/** Shows text from a model or a tool exactly, escaping every character that could hide or reorder text. */
export const Verbatim = memo(function Verbatim({ text }: { text: string }) {
  const pieces = splitAtHiddenCharacters(text);
  if (pieces.length > MAX_HIGHLIGHTED) return revealHiddenCharacters(text);
  return [...pieces.entries()].map(([index, piece]) =>
    piece.escaped ? (
      <mark key={index} className="rounded-sm bg-notice text-surface">
        {piece.text}
      </mark>
    ) : (
      piece.text
    ),
  );
});

export const CODE_BOX_CLASSES =
  "rounded-md bg-wash px-2 py-1 font-mono text-xs leading-normal whitespace-pre-wrap wrap-anywhere";

/** Shows every argument in full, each in its own box, so that a value cannot imitate another argument. */
export function Arguments({ call }: { call: RequestedCall }) {
  const all = argumentsOf(call);
  if (all.length === 0) return <p className="text-xs text-muted">{t("Nothing is sent with it.")}</p>;
  return (
    <dl className="flex flex-col gap-1.5">
      {all.map(({ name, value }) => (
        <div key={name}>
          <dt className="caption mb-0.5 wrap-anywhere">
            <Verbatim text={call.unreadable === undefined ? name : translate(name)} />
            <span className="font-normal">{sizeOf(value)}</span>
          </dt>
          <dd dir="ltr" className={CODE_BOX_CLASSES}>
            <Verbatim text={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** The size of a long value. Without it, blank lines could hide that there is more to scroll to. */
function sizeOf(value: string): string {
  const lines = value.split("\n").length;
  if (value.length < LONG_VALUE_LENGTH && lines < 4) return "";
  const size = t("{count, number} characters{lines, plural, one {} other { on # lines}}", {
    count: value.length,
    lines,
  });
  return ` · ${size}`;
}

export function hasHiddenCharacters(call: RequestedCall): boolean {
  const texts = [call.tool, ...argumentsOf(call).flatMap(({ name, value }) => [name, value])];
  return texts.some((text) => revealHiddenCharacters(text) !== text);
}
