import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import pLimit from "p-limit";
import { addMessages, type Message, withMessages } from "../../base/messages";
import type { Stored, TextStore } from "../../workers/job-queue";
import { firstValue, isAlreadyStarted, type TemporalConnection } from "./connection";

/** Temporal refuses a payload over 2 MB, and warns of one over 512 kB. */
const MAX_INLINE_BYTES = 250_000;
const PART_BYTES = 360_000;
const PARTS_AT_ONCE = 4;

/** A value as it is in Temporal: readable in its interface if it is small. */
export type Encoded = { value: unknown; messages?: Message[] } | { stored: Stored };

/** Carries values of any size, by keeping each part of a large one in a workflow of its own. */
export class Payloads implements TextStore {
  /** `secrets` are taken out of every value, in case a program has printed one. */
  constructor(
    private readonly connection: TemporalConnection,
    private readonly secrets: readonly string[] = [],
  ) {}

  async encode(value: unknown): Promise<Encoded> {
    const redact = (text: string, secret: string) => text.replaceAll(JSON.stringify(secret).slice(1, -1), "[key]");
    const text = this.secrets.reduce(redact, JSON.stringify(withMessages({ value })));
    const stored = await this.store(text);
    return typeof stored === "string" ? JSON.parse(text) : { stored };
  }

  async decode(encoded: Encoded): Promise<unknown> {
    if ("stored" in encoded) return this.decode(JSON.parse(await this.load(encoded.stored)));
    addMessages(encoded.messages);
    return encoded.value;
  }

  store = async (text: string): Promise<Stored> => {
    if (Buffer.byteLength(text) <= MAX_INLINE_BYTES) return text;
    const bytes = await promisify(gzip)(text);
    const count = Math.ceil(bytes.length / PART_BYTES);
    const parts = Array.from({ length: count }, (_, at) => bytes.subarray(at * PART_BYTES, (at + 1) * PART_BYTES));
    return { parts: await pLimit(PARTS_AT_ONCE).map(parts, (part) => this.storePart(part)) };
  };

  load = async (stored: Stored): Promise<string> => {
    if (typeof stored === "string") return stored;
    const parts = await pLimit(PARTS_AT_ONCE).map(stored.parts, (id) => this.loadPart(id));
    return (await promisify(gunzip)(Buffer.concat(parts))).toString();
  };

  private async storePart(part: Buffer): Promise<string> {
    const { client, queue } = this.connection;
    const workflowId = `${queue}/part-${createHash("sha256").update(part).digest("hex").slice(0, 32)}`;
    await client.workflow
      .start("planvasPart", { workflowId, taskQueue: queue, args: [part.toString("base64")] })
      .catch((error: unknown) => isAlreadyStarted(error) || Promise.reject(error));
    return workflowId;
  }

  private async loadPart(workflowId: string): Promise<Buffer> {
    const { value: first } = await this.connection.history({ workflowId }, false).next();
    return Buffer.from(firstValue<string>(first.workflowExecutionStartedEventAttributes.input), "base64");
  }
}
