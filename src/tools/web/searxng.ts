import * as z from "zod";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { SearchService } from "./search-service";

const replySchema = z.object({
  results: z.array(z.object({ title: z.string().nullish(), url: z.string().nullish(), content: z.string().nullish() })),
  /** Each engine that failed, and why. */
  unresponsive_engines: z.array(z.array(z.string())).default([]),
});

export const searxng: SearchService = {
  intervalMs: 500,

  request({ text }, { url }) {
    return { url: `${url}/search?${new URLSearchParams({ q: text, format: "json" })}` };
  },

  hits(reply) {
    const { results, unresponsive_engines: failed } = replySchema.parse(reply);
    if (results.length === 0 && failed.length > 0) {
      const faults = failed.map((fault) => fault.join(": ")).join(", ");
      throw new Refusal(
        msg("SearXNG found nothing, and some of its engines failed ({faults}). Try again later.", { faults }),
      );
    }
    return results.map(({ title, url, content }) => ({ title: title ?? "", url: url ?? "", excerpt: content ?? "" }));
  },

  explain(status) {
    if (status === 403) {
      return msg(
        "This SearXNG instance does not answer in JSON. Add json to search.formats in its settings.yml, and restart it.",
      );
    }
    if (status === 404) return msg("There is no SearXNG at that address. Check it in Tools or SEARXNG_URL.");
  },
};
