import { type KeyboardEvent, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { t } from "../../../base/i18n";
import type { Version } from "../../../insights/versions/version-log";
import { matches } from "../../../plan/find";
import { Button } from "../../kit/Button";
import { VersionSummary } from "./VersionSummary";

const PAGE = 50;

interface VersionListProps {
  versions: readonly Version[];
  /** Hidden and not unmounted, so that the scroll position and the search survive while a version is shown. */
  hidden: boolean;
  onChoose(number: number): void;
}

/** Newest first, a page at a time. The oldest version is always the last row, so that End reaches it. */
export function VersionList({ versions, hidden, onChoose }: VersionListProps) {
  const [query, setQuery] = useState("");
  const [length, setLength] = useState(PAGE);
  const [visited, setVisited] = useState<number>();
  const list = useRef<HTMLOListElement>(null);
  const found = useMemo(() => filterVersions(versions, query).toReversed(), [versions, query]);
  const shown = found.filter((_, index) => index < length || index === found.length - 1);
  const left = found.length - shown.length;
  const active = shown.find(({ number }) => number === visited) ?? shown[0];

  const focus = (version?: Version) =>
    list.current?.querySelector<HTMLElement>(`[value="${version?.number}"]`)?.focus();
  const focusActive = useEffectEvent(() => focus(active));
  const wasHidden = useRef(false);
  useEffect(() => {
    // A comparison can end automatically, so don't steal the focus from wherever the user is working.
    if (!hidden && (!wasHidden.current || document.activeElement === document.body)) focusActive();
    wasHidden.current = hidden;
  }, [hidden]);

  const onKeyDown = (event: KeyboardEvent, index: number) => {
    const to = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: shown.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    focus(shown[to]);
  };
  const showMore = () => {
    // The button may unmount, so focus the row just above the new ones.
    focus(shown.at(-2));
    setLength(length + PAGE);
  };

  return (
    <div hidden={hidden} className="flex min-h-0 flex-1 flex-col">
      <div className="border-b px-3 py-2">
        <input
          type="search"
          aria-label={t("Find a version")}
          placeholder={t("Search {count, plural, one {# version} other {# versions}}, or type a number", {
            count: versions.length,
          })}
          value={query}
          onChange={({ target }) => {
            setQuery(target.value);
            setLength(PAGE);
          }}
          className="field"
        />
        <p role="status" className="px-1 pt-1.5 text-xs text-muted empty:p-0">
          {query.trim() &&
            (found.length > 0
              ? t("{count, plural, one {# version} other {# versions}} found.", { count: found.length })
              : t("No version matches."))}
        </p>
      </div>
      <ol ref={list} aria-label={t("Versions")} className="relative min-h-0 flex-1 overflow-y-auto">
        {shown.map((version, index) => (
          <li key={version.number} className="border-b">
            {left > 0 && index === shown.length - 1 && (
              <div className="flex justify-center border-b p-1.5">
                <Button small tone="quiet" onClick={showMore}>
                  {t("Show {count} more of the {left, number} between", { count: Math.min(left, PAGE), left })}
                </Button>
              </div>
            )}
            <button
              type="button"
              value={version.number}
              tabIndex={version === active ? 0 : -1}
              onFocus={() => setVisited(version.number)}
              onKeyDown={(event) => onKeyDown(event, index)}
              onClick={() => onChoose(version.number)}
              className="block w-full px-4 py-2.5 text-left -outline-offset-2 hover:bg-wash"
            >
              <VersionSummary version={version} latest={version.number === versions.length} />
            </button>
          </li>
        ))}
      </ol>
      <p className="border-t px-4 py-2 text-xs text-muted max-md:hidden">
        {t("Choose a version to compare, restore or copy it.")}
      </p>
    </div>
  );
}

function filterVersions(versions: readonly Version[], query: string): readonly Version[] {
  const numbered = versions[Number(query) - 1];
  if (numbered) return [numbered];
  return query.trim() ? versions.filter(({ who, what, why }) => matches(query, [who, what, why].join(" "))) : versions;
}
