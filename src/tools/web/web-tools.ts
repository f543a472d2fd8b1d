import { msg } from "../../base/messages";
import { type Tool, WEB_FETCH, WEB_SEARCH } from "../../engine/executors/model/tool-use/tool";
import { SERVICE_TITLES, type ServiceName } from "./settings";

// The two web tools' definitions. `call` is injected, since a page may delegate it to the local server.

export function searchTool(service: ServiceName, call: Tool["call"]): Tool {
  const description =
    service === "wikipedia"
      ? msg("Searches Wikipedia. Gives the title, address and opening of the articles that match. Use a few key words.")
      : msg("Searches the web. Gives the title, address and an excerpt of the pages that match.");
  const language = { type: "string", description: "The code of the query's language, such as de, if not English." };
  return {
    name: WEB_SEARCH,
    description,
    parameters: {
      type: "object",
      properties: {
        query: { type: "string", description: "What to search for." },
        ...(service === "wikipedia" && { language }),
      },
      required: ["query"],
    },
    provider: SERVICE_TITLES[service],
    harmless: true,
    call,
  };
}

export function fetchTool(call: Tool["call"]): Tool {
  return {
    name: WEB_FETCH,
    description: msg("Reads the text of a web page or a PDF. A long one comes in parts."),
    parameters: {
      type: "object",
      properties: {
        url: { type: "string", description: "Its address, exactly as the user or a tool gave it." },
        part: { type: "integer", minimum: 1, description: "Which part to read. The first, if left out." },
      },
      required: ["url"],
    },
    provider: msg("the web"),
    harmless: true,
    fetchesUrl: true,
    call,
  };
}
