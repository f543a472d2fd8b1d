import * as z from "zod";
import { msg } from "../../base/messages";
import { MAX_HITS, type SearchService } from "./search-service";

const replySchema = z.object({
  results: z.array(z.object({ title: z.string().nullish(), url: z.string(), content: z.string().nullish() })),
});

export const tavily: SearchService = {
  intervalMs: 600,

  request({ text }, { url = "https://api.tavily.com", key }) {
    const [name, value] = key ? ["authorization", `Bearer ${key}`] : ["x-tavily-access-mode", "keyless"];
    return { url: `${url}/search`, headers: { [name]: value }, body: { query: text, max_results: MAX_HITS } };
  },

  hits: (reply) =>
    replySchema.parse(reply).results.map(({ title, url, content }) => ({
      title: title ?? "",
      url,
      excerpt: content ?? "",
    })),

  explain(status, { key }) {
    if (!key && [401, 403, 429, 432].includes(status)) {
      return msg(
        "Tavily takes no more searches without a key for now. Wait, or add a free key from tavily.com in Tools or TAVILY_API_KEY.",
      );
    }
    if (status === 401) return msg("Tavily refused the key. Check it in Tools or TAVILY_API_KEY, or remove it.");
    if (status === 432 || status === 433)
      return msg("The Tavily key has used up its credit. Raise its limit at tavily.com.");
  },
};
