import { excerpt } from "../../base/text";
import { estimateTokens, type Prompt, promptTokens } from "../../llm/prompt";

/** Text that a model works from. */
export interface PromptSection {
  tag: "input" | "outcome" | "document" | "plan" | "result" | "notes" | "conversation";
  title: string;
  text: string;
  /** When room is short, "high" is the last to be condensed, and "optional" is left out instead. */
  priority?: "high" | "optional";
}

/** Builds a prompt around the `shown` material. It may tell the model what was `omitted`. */
type Compose = (shown: readonly PromptSection[], omitted: readonly PromptSection[]) => Prompt;

/** Returns the prompt that `compose` builds, in at most `room` tokens if possible. */
export type Fit = (material: readonly PromptSection[], room: number, compose: Compose) => Prompt;

export const isOptional = ({ priority }: PromptSection) => priority === "optional";

/** Never cuts text. Adds optional sections, in order, while they fit beside the required ones. */
export const withOptional: Fit = (material, room, compose) => {
  const optional = material.filter(isOptional);
  if (optional.length === 0) return compose(material, []);
  const required = material.filter((item) => !isOptional(item));
  let left = room - promptTokens(compose(required, optional));
  const omitted = new Set<PromptSection>();
  for (const item of optional) {
    const size = tokensOf(item);
    if (size <= left) left -= size;
    else omitted.add(item);
  }
  return compose(
    material.filter((item) => !omitted.has(item)),
    [...omitted],
  );
};

/** A section's size in a prompt, including its tags and the blank line after it. */
export function tokensOf(item: PromptSection): number {
  return estimateTokens(wrapInTag(item)) + 1;
}

export function totalTokens(material: readonly PromptSection[]): number {
  return material.reduce((sum, item) => sum + tokensOf(item), 0);
}

/** Wraps a section in its tag. Closing tags in the text are escaped, so that material cannot pose as the task. */
export function wrapInTag({ tag, title, text }: PromptSection): string {
  const escapeClosingTags = (content: string) =>
    content.replace(/<\/(\s*(?:input|outcome|document|plan|result|notes|conversation))\b/gi, "<\\/$1");
  return `<${tag} name=${escapeClosingTags(JSON.stringify(excerpt(title, 120)))}>\n${escapeClosingTags(text)}\n</${tag}>`;
}

/** Small models wrap their own reply in the tag that they saw around the material, and may not close it. */
export function stripEchoedTag(reply: string): string {
  const tag = /^<(outcome|notes)\b[^>]*>/.exec(reply)?.[1];
  return tag ? reply.replace(new RegExp(`</?${tag}\\b[^>]*>`, "g"), "").trim() : reply;
}

/** A system message and a user message. The user message joins its paragraphs, skipping any that are empty. */
export function promptOf(system: string, paragraphs: readonly (string | false | undefined)[]): Prompt {
  const user = paragraphs.filter(Boolean).join("\n\n");
  return {
    messages: [
      { role: "system", content: system },
      { role: "user", content: user },
    ],
  };
}
