// The least that a program could do for a step on each row: the same requests, a fixed number at a time.
import { json } from "node:stream/consumers";
import OpenAI from "openai";
import pLimit from "p-limit";

const { url, slots, requests } = await json(process.stdin);
const client = new OpenAI({ baseURL: url, apiKey: "none" });
console.error("Starting");
const replies = await pLimit(slots).map(requests, async (request) => {
  let text = "";
  for await (const chunk of await client.chat.completions.create(request))
    text += chunk.choices[0]?.delta.content ?? "";
  return JSON.parse(text);
});
if (replies.some(({ Size }) => !Size)) throw new Error("A reply is incomplete.");
