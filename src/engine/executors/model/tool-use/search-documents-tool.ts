import { msg } from "../../../../base/messages";
import type { EngineTool } from "./tool";

const MAX_PASSAGES = 5;

/** Lets an executor search beyond the passages that matched its instructions. */
export const searchDocumentsTool: EngineTool = {
  name: "search_documents",
  description: msg("Finds passages in the documents that the user attached, by the words in them."),
  parameters: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
  provider: msg("Attached documents"),
  existsFor: ({ attachedDocuments = [] }) => attachedDocuments.length > 0,
  async call({ query }, { plan: { attachedDocuments = [] } }) {
    const [{ searchDocuments }, { titleOfPassage }] = await Promise.all([
      import("../../../reading/search-documents"),
      import("../../../reading/passages"),
    ]);
    const passages = searchDocuments(attachedDocuments, String(query), MAX_PASSAGES);
    if (passages.length === 0) return { text: "No passage has those words. Try others." };
    return {
      text: passages.map((passage) => `${titleOfPassage(passage)}\n${passage.text}`).join("\n\n"),
      sources: passages.map((passage) => ({ title: titleOfPassage(passage) })),
    };
  },
};
