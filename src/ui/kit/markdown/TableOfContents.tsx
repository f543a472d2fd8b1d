import { type MouseEvent, memo } from "react";
import { t } from "../../../base/i18n";
import { type Contents, labelOf } from "../../../sharing/contents";

function goToHeading({ currentTarget }: MouseEvent, from: number): void {
  const heading = currentTarget.closest(".prose")?.querySelector<HTMLElement>(`[data-heading="${from}"]`);
  if (!heading) return;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  heading.scrollIntoView({ block: "start" });
}

/** Its entries are buttons: the address's fragment is the editor's route, so a link to one would leave the plan. */
export const TableOfContents = memo(function TableOfContents({ contents }: { contents: Contents }) {
  return (
    <nav aria-label={t("Contents")} className="table-of-contents">
      <details open={contents.isOpen}>
        <summary>{t("Contents")}</summary>
        <ol>
          {contents.entries.map(({ from, source, isSubsection }) => (
            <li key={from} className={isSubsection ? "subsection" : undefined}>
              <button type="button" onClick={(event) => goToHeading(event, from)}>
                {labelOf(source)}
              </button>
            </li>
          ))}
        </ol>
      </details>
    </nav>
  );
});
