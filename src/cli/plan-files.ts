import { randomUUID } from "node:crypto";
import { writePlanJson } from "../formats/plan-json";
import { type Reading, readPlan } from "../formats/read-plan";
import { readBytes, writeWhole } from "../node/files";
import { Refusal } from "../plan/refusal";
import type { Plan } from "../plan/schema";

export interface OutputFlag {
  output?: string;
}

export function nameOf(file: string): string {
  return file === "-" ? "standard input" : file;
}

export async function readPlanFile(file: string): Promise<Reading & { bytes: Uint8Array<ArrayBuffer> }> {
  try {
    const bytes = await readBytes(file);
    return { ...readPlan(bytes, randomUUID), bytes };
  } catch (cause) {
    throw cause instanceof Refusal ? new Refusal(`Cannot read ${nameOf(file)}. ${cause.message}`, { cause }) : cause;
  }
}

export function isFile(output: string | undefined): output is string {
  return output !== undefined && output !== "-";
}

export async function writeResult(text: string, { output }: OutputFlag): Promise<void> {
  if (isFile(output)) await writeWhole(output, text);
  else await new Promise((resolve) => process.stdout.write(text, resolve));
}

/** For a plan that a model was paid for: if its file cannot be written, it is printed instead of lost. */
export async function deliverPlan(plan: Plan, flag: OutputFlag): Promise<void> {
  const text = writePlanJson(plan);
  await writeResult(text, flag).catch(async (cause: Error) => {
    await writeResult(text, {});
    throw new Refusal(`${cause.message} The plan went to standard output instead.`, { cause });
  });
}
