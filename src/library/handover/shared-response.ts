/** A response that is read once from its source, and can be given whole to a second reader who comes later. */
export class SharedResponse {
  private readonly source?: ReadableStreamDefaultReader<Uint8Array>;
  /** For each reader, the chunks that it has yet to read. */
  private readonly queues = new Set<Uint8Array[]>();
  private readonly spare: Uint8Array[] = [];
  private reading?: Promise<void>;
  private hasEnded = false;

  constructor(
    private readonly response: Response,
    private readonly events: { onChunk(size: number): void; onError(): void },
  ) {
    this.source = response.body?.getReader();
    this.queues.add(this.spare);
  }

  first(): Response {
    return this.responseFrom([]);
  }

  /** The response from its first byte. */
  second(onCancel: () => void): Response {
    return this.responseFrom(this.spare, onCancel);
  }

  /** Frees what was kept for the second reader. */
  dropSpare(): void {
    this.queues.delete(this.spare);
    this.spare.length = 0;
  }

  // Not `tee`: cancelling one of its branches waits for the other, and its queue cannot be measured.
  private responseFrom(queue: Uint8Array[], onCancel?: () => void): Response {
    this.queues.add(queue);
    const pull = async (output: ReadableStreamDefaultController<Uint8Array>) => {
      while (queue.length === 0 && !this.hasEnded) await this.readMore();
      if (!this.queues.has(queue)) return;
      if (queue.length === 0) output.close();
      for (const chunk of queue.splice(0)) output.enqueue(chunk);
    };
    const cancel = () => {
      this.queues.delete(queue);
      onCancel?.();
    };
    return new Response(this.source && new ReadableStream({ pull, cancel }, { highWaterMark: 0 }), this.response);
  }

  private readMore(): Promise<void> | undefined {
    this.reading ??= this.source?.read().then(
      ({ done, value }) => {
        this.reading = undefined;
        this.hasEnded = done;
        if (done) return;
        for (const queue of this.queues) queue.push(value);
        this.events.onChunk(value.length);
      },
      (error: unknown) => {
        this.events.onError();
        throw error;
      },
    );
    return this.reading;
  }
}
