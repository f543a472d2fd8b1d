import { addMessages, type Message } from "../base/messages";

/** A page accepts this type, and then gets a reply that has translatable text in an `Envelope`. Other clients do not. */
export const ENVELOPE_TYPE = "application/vnd.planvas.envelope+json";

export interface Envelope {
  body: string;
  messages: Message[];
}

/** Takes in a reply's messages, and returns the reply as its route wrote it. */
export async function openEnvelope(response: Response): Promise<Response> {
  if (response.headers.get("content-type") !== ENVELOPE_TYPE) return response;
  const { body, messages } = (await response.json()) as Envelope;
  addMessages(messages);
  return new Response(body, { status: response.status });
}
