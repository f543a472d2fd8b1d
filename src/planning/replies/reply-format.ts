import type { Model } from "../../llm/model";
import { without } from "../../plan/records";

// Builders for the JSON Schemas of model replies.

export interface Schema {
  type: string;
  enum?: readonly string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  /** The properties that a small model is not asked for, since it would fill them in whether or not they apply. */
  notForSmall?: readonly string[];
}

export const text = { type: "string" };
export const texts = arrayOf(text);

export function arrayOf(items: Schema) {
  return { type: "array", items };
}

export function oneOf(words: readonly string[]) {
  return { type: "string", enum: words };
}

/** Flat, closed and with every field required: the subset that all providers take as strict. */
export function object(properties: Record<string, Schema>) {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

/** A subtask that joins a plan, or is rewritten in one. */
export const SUBTASK = { id: text, name: text, description: text, expectedOutcome: text, dependsOn: texts };

/**
 * A small model writes until it is cut off, so its schema limits every string and list. Hosted providers reject some of
 * those limits, so for other models all of them are stripped, even explicit ones.
 */
export function replyFormat({ small }: Pick<Model, "small">, name: string, schema: Schema) {
  const fitted = ({
    items,
    properties,
    notForSmall = [],
    maxLength = 240,
    minItems = 0,
    maxItems = 3,
    ...rest
  }: Schema): Schema => ({
    ...rest,
    ...(items && { items: fitted(items), ...(small && { minItems, maxItems }) }),
    ...(properties && fittedObject(small ? without(properties, notForSmall) : properties)),
    ...(small && rest.type === "string" && !rest.enum && { maxLength }),
  });
  const fittedObject = (properties: Record<string, Schema>) =>
    object(Object.fromEntries(Object.entries(properties).map(([key, inner]) => [key, fitted(inner)])));
  return { name, schema: { ...fitted(schema) } };
}
