import { Refusal } from "../base/refusal";
import { messageOf } from "../base/text";
import { type FaultKind, ModelFault } from "../llm/fault";
import { isRecord } from "../plan/schema";

/** An error as JSON. */
export interface PlainError {
  message: string;
  fault?: { kind: FaultKind; detail: ModelFault["detail"] };
}

/** What a worker returns. An error is a value here, so the service retries a job only when its worker is lost. */
export type JobOutcome<Report, Result> = { report?: Report } & (
  | { result: Result }
  | { error: PlainError }
  | { stopped: true }
);

export function hasResult(outcome: unknown): boolean {
  return isRecord(outcome) && "result" in outcome;
}

export function plainError(error: unknown): PlainError {
  const message = messageOf(error);
  return error instanceof ModelFault ? { message, fault: { kind: error.kind, detail: error.detail } } : { message };
}

export function errorFrom({ message, fault }: PlainError): Error {
  return fault ? new ModelFault(fault.kind, message, fault.detail) : new Refusal(message);
}

export function outcomeOf<Result>(work: Promise<Result>, signal: AbortSignal): Promise<JobOutcome<never, Result>> {
  return work.then(
    (result) => ({ result }),
    (error: unknown) => (signal.aborted ? { stopped: true } : { error: plainError(error) }),
  );
}
