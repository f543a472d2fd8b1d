/** Rewrites a text that arrives in pieces. It may hold some back, to be returned by a later call. */
export interface TextFilter {
  add(piece: string): string;
  /** Returns all that it has held back. */
  end(): string;
}

/** Passes a response's body through each filter in turn. In Node, a `TransformStream` for each would cost twice as much. */
export function filterText(response: Response, ...filters: TextFilter[]): Response {
  const source = response.body?.getReader();
  if (!source) return response;
  const decoder = new TextDecoder();
  const encoder = new TextEncoder();
  const body = new ReadableStream<Uint8Array>({
    async pull(output) {
      const { done, value } = await source.read();
      let text = decoder.decode(value, { stream: !done });
      for (const filter of filters) text = filter.add(text) + (done ? filter.end() : "");
      // Enqueued even if empty, since it shows the watchdog that the provider is alive.
      output.enqueue(encoder.encode(text));
      if (done) output.close();
    },
    cancel: (reason) => source.cancel(reason),
  });
  return new Response(body, response);
}
