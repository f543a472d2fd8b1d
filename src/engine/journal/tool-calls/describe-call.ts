import { formatDuration } from "../../../base/format";
import { formatList, t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { countOccurrences } from "../../../base/statistics";
import { excerpt } from "../../../base/text";
import { type CallStatus, isCalculation, type RequestedCall, type ToolCall } from "./calls";

// How cards, the inspector, the timeline and the report describe a tool call.

export const CALL_STATUS_LABELS: Record<CallStatus, string> = {
  requested: t("Not made yet"),
  asking: t("Waits for you"),
  allowed: t("Allowed"),
  running: t("Running"),
  returned: t("Returned"),
  failed: t("Failed"),
  denied: t("Denied"),
  unknown: t("Effect unknown"),
};

/** Characters that are invisible, look like a space or reorder text. Tabs, line feeds and plain spaces are allowed. */
const HIDDEN = /((?:(?![\t\n ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+)/u;

interface TextSegment {
  text: string;
  /** The text is the code points of hidden characters. */
  escaped: boolean;
}

export function splitAtHiddenCharacters(text: string): TextSegment[] {
  const spell = (character: string) => `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;
  return text
    .split(HIDDEN)
    .map((part, index) =>
      index % 2 === 1 ? { text: Array.from(part, spell).join(""), escaped: true } : { text: part, escaped: false },
    )
    .filter((piece) => piece.text !== "");
}

export function revealHiddenCharacters(text: string): string {
  return splitAtHiddenCharacters(text)
    .map((piece) => piece.text)
    .join("");
}

/** A tool's name, made safe to show: a model or a server chose it. */
export function toolLabel(name: string): string {
  return excerpt(revealHiddenCharacters(name), 80);
}

/** Each argument in full. A string is shown as it is, unless it is blank; anything else is shown as JSON. */
export function argumentsOf({ input, unreadable }: RequestedCall): { name: string; value: string }[] {
  if (unreadable !== undefined) return [{ name: t("As the model wrote them"), value: unreadable }];
  return Object.entries(input).map(([name, value]) => ({
    name,
    value: typeof value === "string" && value.trim() ? value : JSON.stringify(value, null, 2),
  }));
}

/** The start of a call's arguments, on one line. */
export function argumentsExcerpt(call: RequestedCall, length = 120): string {
  const all = argumentsOf(call).map(({ name, value }, _, { length: amount }) =>
    amount > 1 ? `${name}: ${value.slice(0, 2 * length)}` : value.slice(0, 2 * length),
  );
  return excerpt(revealHiddenCharacters(all.join(", ")), length);
}

/** One line on a call: a calculation's equations and rows, or else the start of its arguments. */
export function callSummary(call: ToolCall): string {
  if (!isCalculation(call) || call.status !== "returned" || !call.result) return argumentsExcerpt(call);
  const [equations = ""] = call.result.split(/\n[-\n]/, 1);
  return excerpt(revealHiddenCharacters(equations.replaceAll("\n", " · ")), 240);
}

export function formatCallDuration({
  startedAt,
  endedAt,
}: Pick<ToolCall, "startedAt" | "endedAt">): string | undefined {
  return startedAt && endedAt ? formatDuration(Math.max(0, Date.parse(endedAt) - Date.parse(startedAt))) : undefined;
}

/** Which tools were called and how often, as in "web_search (2 calls) and web_fetch". */
export function formatCallCounts(calls: readonly ToolCall[]): string {
  const made = calls.filter(({ startedAt, status }) => startedAt !== undefined || status === "returned");
  const names = Array.from(countOccurrences(made.map(({ tool }) => tool)), ([name, times]) => {
    const tool = revealHiddenCharacters(name);
    return times > 1 ? t("{tool} ({times, number} calls)", { tool, times }) : tool;
  });
  return formatList(atMost(names, 8));
}
