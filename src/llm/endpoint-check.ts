import { clientFor } from "./client";
import type { Clock } from "./clock";
import { diagnose, finalFault } from "./diagnose";
import { ModelFault } from "./fault";
import type { Provider } from "./provider";
import { streamReply } from "./stream-reply";

export async function listModels(provider: Provider, clock: Clock, signal: AbortSignal): Promise<string[]> {
  try {
    const { data } = await clientFor(provider).models.list({ signal, timeout: 15_000 });
    return [...new Set(data.map(({ id }) => id))].sort();
  } catch (error) {
    throw await finalFault(diagnose(error, provider, clock), provider, signal);
  }
}

/** Makes one small real call, since a list of models proves neither the key nor the model. Gives the wait in ms. */
export async function testModel(provider: Provider, model: string, clock: Clock, signal: AbortSignal) {
  const start = clock.now();
  await streamReply(clientFor(provider), provider, clock, {
    model,
    prompt: { messages: [{ role: "user", content: "Reply with the word OK." }] },
    signal,
    onText: () => "enough",
  }).catch(async (error: unknown) => {
    throw error instanceof ModelFault ? await finalFault(error, provider, signal) : error;
  });
  return clock.now() - start;
}
