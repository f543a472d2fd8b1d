import { english } from "../../../base/format-message";
import { type Prompt, promptTokens } from "../../../llm/prompt";
import type { Plan } from "../../../plan/schema";
import { wholeDocument } from "../../reading/documents";
import { wrapInTag } from "../../reading/prompt-section";

const MAX_STORED_DOCUMENT_LENGTH = 20_000;

/**
 * A prompt as the journal stores it. Long documents are replaced by a placeholder, because the plan already has them
 * and a copy per subtask would fill the browser's storage. `tokens` is then the size of the prompt that was sent.
 */
export function promptToStore({ messages }: Prompt, plan: Plan): { prompt: Prompt; tokens?: number } {
  const long = plan.attachedDocuments?.filter(({ text }) => text.length > MAX_STORED_DOCUMENT_LENGTH) ?? [];
  const shorter = messages.map(({ role, content }) => ({
    role,
    content: long.reduce((rest, document) => {
      const whole = wholeDocument(document);
      const text = english("[All {length, number} characters of the document were sent here.]", {
        length: document.text.length,
      });
      return rest.split(wrapInTag(whole)).join(wrapInTag({ ...whole, text }));
    }, content),
  }));
  const isUnchanged = shorter.every(({ content }, index) => content === messages[index]?.content);
  return { prompt: { messages: shorter }, ...(!isUnchanged && { tokens: promptTokens({ messages }) }) };
}
