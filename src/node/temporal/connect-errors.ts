import { once } from "node:events";
import { Refusal } from "../../base/refusal";
import { excerpt, messageOf } from "../../base/text";
import type { GrpcStatus } from "./sdk-types";

export const GRPC = { cancelled: 1, deadlineExceeded: 4, notFound: 5, denied: 7, unauthenticated: 16 };

/** With the start of the command, it stays within ten seconds. */
const ANSWER_MS = 5000;

const REASONS: [RegExp, string][] = [
  [/ECONNREFUSED/, "nothing listens there"],
  [/ENOTFOUND|EAI_AGAIN|Name resolution failed/, "that name is unknown"],
  [/wrong version number|packet length too long/i, "it does not use TLS, which an API key turns on"],
];

export function codeOf(error: unknown): number | undefined {
  return (error as Partial<GrpcStatus>).code;
}

/** Waits a few seconds for a first answer, and otherwise throws a `Refusal` that says what to check. */
export async function firstAnswer(
  ask: (late: AbortSignal) => Promise<unknown>,
  address: string,
  namespace?: string,
): Promise<void> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), ANSWER_MS);
  try {
    await Promise.race([once(late.signal, "abort"), ask(late.signal)]);
    late.signal.throwIfAborted();
  } catch (cause) {
    const problem = late.signal.aborted ? new Error(`no reply in ${ANSWER_MS / 1000} seconds`) : cause;
    throw new Refusal(explain(problem, address, namespace), { cause });
  } finally {
    clearTimeout(timer);
  }
}

function explain(error: unknown, address: string, namespace?: string): string {
  const code = codeOf(error);
  if (code === GRPC.notFound) return `Temporal at ${address} has no namespace ${namespace}. Check TEMPORAL_NAMESPACE.`;
  if (code === GRPC.denied || code === GRPC.unauthenticated)
    return `Temporal at ${address} refused access to the namespace ${namespace}. Check TEMPORAL_API_KEY and TEMPORAL_NAMESPACE.`;
  const said = messageOf(error).replace(/^.*Last error: (Error: )?|\.? Resolution note.*$/gs, "");
  if (/certificate/i.test(said))
    return `No secure connection to Temporal at ${address} (${excerpt(said, 200)}). Check TEMPORAL_TLS_SERVER_CA_CERT_PATH, and any client certificate.`;
  const why = REASONS.find(([pattern]) => pattern.test(`${code} ${said}`))?.[1] ?? excerpt(said, 200);
  return `Temporal does not answer at ${address} (${why}). Check the address, and TEMPORAL_TLS. To try it on this computer: temporal server start-dev`;
}
