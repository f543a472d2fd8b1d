import type { ComponentProps, ReactNode } from "react";
import type { PlanState } from "../../../engine/journal/state";
import { type LinkCheck, linkCheckOf } from "../../../engine/status/link-check";
import type { Source } from "../../../plan/sources";
import { shownSource } from "../../../sharing/cited-answer";
import { useView } from "../../editor/editor";
import { Markdown, UnverifiedLinks } from "../../kit/Markdown";

/** Needs a `.prose` parent. */
export function SourceList({ sources, label }: { sources: readonly Source[]; label: string }) {
  return (
    <ol aria-label={label} className="sources">
      {[...sources.map(shownSource).entries()].map(([number, { title, link, place }]) => (
        <li key={number}>
          {link ? (
            <a href={link} target="_blank" rel="noreferrer">
              <bdi>{title}</bdi>
            </a>
          ) : (
            <bdi>{title}</bdi>
          )}{" "}
          {place && <small>{place}</small>}
        </li>
      ))}
    </ol>
  );
}

interface CheckedProps {
  /** Chooses the link check. The default treats the text as written by a model. */
  by?(state: PlanState): LinkCheck;
  children: ReactNode;
}

/** Marks the unverified links of any Markdown inside it. */
export function CheckedLinks({ by = linkCheckOf, children }: CheckedProps) {
  return <UnverifiedLinks value={useView(({ state }) => by(state))}>{children}</UnverifiedLinks>;
}

export function CheckedMarkdown({ by, ...markdown }: Pick<CheckedProps, "by"> & ComponentProps<typeof Markdown>) {
  return (
    <CheckedLinks by={by}>
      <Markdown {...markdown} />
    </CheckedLinks>
  );
}
