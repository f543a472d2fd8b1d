// The least that a program could do for a step on each row: the same requests, a fixed number at a time.
import { text as textOf } from "node:stream/consumers";
import OpenAI from "openai";
import pLimit from "p-limit";

/** @type {{ url: string, slots: number, requests: OpenAI.ChatCompletionCreateParamsStreaming[] }} */
const { url, slots, requests } = JSON.parse(await textOf(process.stdin));
const client = new OpenAI({ baseURL: url, apiKey: "none" });
console.error("Starting");
const replies = await pLimit(slots).map(requests, async (request) => {
  let text = "";
  for await (const chunk of await client.chat.completions.create(request))
    text += chunk.choices[0]?.delta.content ?? "";
  return JSON.parse(text);
});
if (replies.some(({ Size }) => !Size)) throw new Error("A reply is incomplete.");
