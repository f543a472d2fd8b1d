import * as z from "zod";
import { msg } from "../../base/messages";
import { withoutMarkup } from "./markup";
import { MAX_HITS, type SearchService } from "./search-service";

const resultSchema = z.object({ title: z.string(), url: z.string(), description: z.string().nullish() });
// `web` is absent when there are no results.
const replySchema = z.object({ web: z.object({ results: z.array(resultSchema) }).nullish() });

export const brave: SearchService = {
  intervalMs: 1000,

  request({ text }, { url = "https://api.search.brave.com", key = "" }) {
    return {
      url: `${url}/res/v1/web/search?${new URLSearchParams({ q: text, count: `${MAX_HITS}` })}`,
      headers: { "x-subscription-token": key },
    };
  },

  hits: (reply) =>
    (replySchema.parse(reply).web?.results ?? []).map(({ title, url, description }) => ({
      title: withoutMarkup(title),
      url,
      excerpt: withoutMarkup(description ?? ""),
    })),

  explain(status, _, body) {
    if (status === 401 || status === 403 || body.includes("SUBSCRIPTION_TOKEN_INVALID")) {
      return msg("Brave refused the key. Check it in Tools or BRAVE_API_KEY.");
    }
  },
};
