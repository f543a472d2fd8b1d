import { createElement, Fragment, type ReactNode } from "react";
import { translatedParts } from "../../base/i18n";

type Tag = (children: ReactNode) => ReactNode;

/** Spread as arguments, so that React asks for no keys. */
const together = (parts: ReactNode[]) => createElement(Fragment, null, ...parts);

/**
 * A whole sentence with elements in it, in the reader's language. An element is a value, and a function wraps what is
 * between its tags: `rich("Press {key} or open <link>Settings</link>.", { key, link: (text) => <a>{text}</a> })`.
 */
export function rich(message: string, values: Record<string, ReactNode | Tag>): ReactNode {
  const wrapped = Object.entries(values).map(([name, value]) => [
    name,
    typeof value === "function" ? (parts: ReactNode[]) => value(together(parts)) : value,
  ]);
  return together(translatedParts<ReactNode>(message, Object.fromEntries(wrapped)));
}
