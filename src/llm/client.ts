import OpenAI from "openai";
import { wrongUrl } from "./diagnose";
import type { Provider } from "./provider";

export function clientFor(provider: Provider): OpenAI {
  return new OpenAI({
    baseURL: provider.baseUrl,
    // The client insists on a key. The real one is added by the provider's `fetch`.
    apiKey: "none",
    dangerouslyAllowBrowser: true,
    maxRetries: 0,
    logLevel: "off",
    fetch: async (url, init) => {
      // The client's own headers are left out: they fail some providers' CORS preflight.
      const headers = { ...(init?.body ? { "content-type": "application/json" } : {}), ...provider.preset?.headers };
      const response = await provider.fetch(String(url), { ...init, headers });
      if (response.ok && response.headers.get("content-type")?.startsWith("text/html")) {
        await response.body?.cancel();
        throw wrongUrl(provider, "it sent a web page");
      }
      return response;
    },
  });
}
