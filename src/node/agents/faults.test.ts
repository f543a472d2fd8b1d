import { RequestError } from "@agentclientprotocol/sdk";
import { expect, test } from "vitest";
import { explainFault, isErrorText } from "./faults";

const explain = (fault: RequestError | string) => explainFault({ title: "Robin", login: "Run it." }, fault).message;

test.each([
  ["You've hit your limit · resets 3pm (Europe/Paris)", "is at a usage limit"],
  ["You’ve hit your usage limit. Try again in 2 hours.", "is at a usage limit"],
  ["Claude AI usage limit reached|1767225600", "is at a usage limit"],
  ["5-hour limit reached ∙ resets 2am", "is at a usage limit"],
  ["You're out of extra usage · resets 1pm", "is at a usage limit"],
  ["exceeded retry limit, last status: 429 Too Many Requests\n\n", "is at a usage limit"],
  ["Sorry, your daily quota has been used up. Try again at 5pm.", "is at a usage limit"],
  ["Error: you have reached the usage limit for your plan.", "is at a usage limit"],
  ["You exceeded your current quota, please check your plan.", "is at a usage limit"],
  ["Daily limit reached.", "is at a usage limit"],
  ["Error: the request was unauthorized", "is not logged in"],
  ["Credit balance is too low", "is at a usage limit"],
  ["Invalid API key · Please run /login", "is not logged in. Run it."],
  ["Failed to authenticate. API Error: 401", "is not logged in"],
  ['API Error: 529 {"type":"overloaded_error"}', "could not get an answer"],
  ["We're currently experiencing high demand, which may cause temporary errors.", "could not get an answer"],
  ["stream disconnected before completion: timeout", "could not get an answer"],
])("%j is an error", (text, meaning) => {
  expect(isErrorText(text)).toBe(true);
  expect(explain(text)).toContain(`Robin ${meaning}`);
  expect(explain(text)).toContain(text.trim());
});

test.each([
  "Added a rate limit. Past it, the API answers 429 Too Many Requests.",
  "Rate limit exceeded errors are now retried three times.",
  "Usage limit reached is shown as a banner.",
  "Your rate limit is reached after five calls, as you asked.",
  "Invalid API keys now give a 401.",
  "API errors: they are all logged now.",
  'The banner now says "You\'ve hit your limit".',
  "Too many requests were being sent, so I added a cache.",
])("%j is a summary", (text) => expect(isErrorText(text)).toBe(false));

test.each([
  [new RequestError(-32000, "Authentication required"), "Robin is not logged in. Run it. Then try again."],
  [new RequestError(-32603, "Internal error", { errorKind: "rate_limit" }), "Robin is at a usage limit."],
  [new RequestError(-32603, "Internal error", { errorKind: "server_error" }), "Robin could not get an answer"],
  [new RequestError(-32603, "Internal error", { details: "401 Bad key" }), "Then try again. It said: 401 Bad key"],
  [new RequestError(-32603, "OpenCode service failure"), "check that it is logged in. Run it."],
])("explains %s", (error, words) => expect(explain(error)).toContain(words));
