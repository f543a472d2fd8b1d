import * as z from "zod";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { withoutMarkup } from "./markup";
import { languageOf } from "./query-language";
import { MAX_HITS, type SearchService, TransientFault } from "./search-service";

const replySchema = z.union([
  z.object({ error: z.object({ code: z.string().default(""), info: z.string() }) }),
  z.object({
    query: z.object({
      search: z.array(z.object({ title: z.string(), pageid: z.number(), snippet: z.string().default("") })),
      pages: z.record(z.string(), z.object({ extract: z.string().optional() })).optional(),
    }),
  }),
]);

export const wikipedia: SearchService = {
  // It takes 200 requests a minute from a client that names itself, and 10 from one that does not.
  intervalMs: 350,
  pageAgentHeader: "api-user-agent",

  request(query, { url = `https://${languageOf(query)}.wikipedia.org` }) {
    // A snippet is some twenty words, too few to answer from, so the same call asks for each article's opening.
    const parameters = new URLSearchParams({
      action: "query",
      list: "search",
      srsearch: query.text,
      srlimit: `${MAX_HITS}`,
      generator: "search",
      gsrsearch: query.text,
      gsrlimit: `${MAX_HITS}`,
      prop: "extracts",
      exintro: "1",
      explaintext: "1",
      exchars: "700",
      format: "json",
      origin: "*",
    });
    return { url: `${url}/w/api.php?${parameters}` };
  },

  hits(reply, request) {
    const read = replySchema.parse(reply);
    if ("error" in read) {
      const Fault = /ratelimited|too-busy|backend-error/.test(read.error.code) ? TransientFault : Refusal;
      throw new Fault(msg("Wikipedia refused the search: {cause}", { cause: read.error.info }));
    }
    return read.query.search.map(({ title, pageid, snippet }) => ({
      title,
      url: new URL(`../wiki/${pathOf(title)}`, request.url).href,
      excerpt: [read.query.pages?.[pageid]?.extract, withoutMarkup(snippet)].filter(Boolean).join(" … "),
    }));
  },
};

/** Encodes a title as Wikipedia does, so that a link that a model recalls from memory matches the source's URL. */
function pathOf(title: string): string {
  return encodeURI(title.replaceAll(" ", "_")).replace(/[?&+=#]/g, encodeURIComponent);
}
