import { RequestError } from "@agentclientprotocol/sdk";
import { joinMessages, msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { excerpt } from "../../base/text";

const LOGIN_NEEDED = -32000;
const LOGGED_OUT =
  /\b401\b|unauthori[sz]ed|authenticat|not logged in|\/login|(invalid|incorrect|missing) (x-)?api.key|token (has )?expired/i;
const LIMITED =
  /\b429\b|(rate|usage|session|daily|weekly|monthly|hour|your).limit|too many requests|quota|out of (extra )?(usage|credits)|credit balance|resource.exhausted/i;
const SERVER_FAILED = /\b5\d\d\b|server.error|overloaded|high demand|stream disconnected|connection error|ECONN/i;

/**
 * How agents and their providers word an error. Each must open the message, and most must end a clause, since a
 * summary may well begin "Rate limit errors are now retried".
 */
const ERROR_OPENINGS = [
  /(Failed to authenticate\. )?API Error(:| \()/,
  /exceeded retry limit, last status|unexpected status \d{3}|stream disconnected before completion/,
  new RegExp(
    `Error: (\\d{3}\\b|.{0,80}(${[LIMITED, LOGGED_OUT, SERVER_FAILED].map(({ source }) => source).join("|")}))`,
  ),
  /You(('ve|’ve| have)? (hit|reached|exceeded|exhausted|used up)) (your|the) [\w -]{0,30}(limit|quota)/,
  /Your [\w -]{0,30}(limit|quota|credits) (is|are|was|has|have)( been)? (reached|exceeded|exhausted|used up)\s*($|[.:;,·∙(])/,
  /You('re|’re| are) out of (extra )?(usage|credits)/,
  /We('re|’re| are) currently experiencing high demand/,
  /(Claude (AI )?)?(usage|rate|session|daily|weekly|monthly|\d+-hour) limit (reached|exceeded)( for \S+ in organization|\s*($|[.:|·∙(]))/,
  /(429 )?(Too many requests|Quota exceeded|Credit balance is too low|Invalid API key|Not logged in)\s*($|[.:·∙])/,
];
const ERROR_TEXT = new RegExp(
  `^[\\s[⚠■\\uFE0F]*(Error: |Sorry, )?(${ERROR_OPENINGS.map(({ source }) => source).join("|")})`,
  "iu",
);
const MAX_ERROR_TEXT = 1000;

/** Whether what an agent gave as its last message is an error instead. */
export function isErrorText(text: string): boolean {
  return text.length <= MAX_ERROR_TEXT && ERROR_TEXT.test(text);
}

/** Explains an error that an agent reported, as a reply or as text. */
export function explainFault(
  { title, login }: { title: string; login?: string },
  fault: RequestError | string,
): Refusal {
  const { code, message, data } = typeof fault === "string" ? new RequestError(0, fault) : fault;
  const details = [data].flatMap((value) => (typeof value === "object" ? Object.values(value ?? {}) : value));
  const texts = [message, ...details.filter((value) => typeof value === "string")];
  const all = texts.join(" ");
  // A word such as "rate_limit" is a code, which tells the user nothing more.
  const worded = texts.filter((text, index) => index === 0 || (/\s/.test(text) && !message.includes(text)));
  const words = excerpt(worded.join(": ").replace(/^Internal error(: |$)/, ""), 400);
  const refusal = (text: string) =>
    new Refusal(joinMessages([text, words && msg("It said: {words}", { words })]), { cause: fault });
  const logIn = login ?? msg("Log in with its own command.");
  if (LIMITED.test(all))
    return refusal(msg("{title} is at a usage limit. Try again once the limit has reset.", { title }));
  if (code === LOGIN_NEEDED || LOGGED_OUT.test(all))
    return refusal(msg("{title} is not logged in. {logIn} Then try again.", { title, logIn }));
  if (SERVER_FAILED.test(all))
    return refusal(msg("{title} could not get an answer from its model. Resume to try again.", { title }));
  return refusal(
    msg("{title} reported an error. Resume to try again, or check that it is logged in. {logIn}", { title, logIn }),
  );
}
