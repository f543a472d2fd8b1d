import type { Plan, Subtask } from "../plan/schema";
import { plan } from "./build-plan";
import type { Request } from "./scripted-model";

/** A CSV of companies named c1, c2 and so on. */
export function companies(length: number): string {
  return ["Company,Staff", ...Array.from({ length }, (_, index) => `c${index + 1},${index + 1}0`)].join("\n");
}

/** A plan whose subtask `each` adds the column "Size" to a sheet of companies. */
export function rowsPlan(length: number, drawing = "each", fields: Partial<Subtask> = {}): Plan {
  const each = { forEach: { of: "companies.csv", columns: ["Size"] }, ...fields };
  return { ...plan(drawing, { each }), attachedDocuments: [{ name: "companies.csv", text: companies(length) }] };
}

/** The company that a request is about. */
export function companyIn({ prompt }: Pick<Request, "prompt">): string | undefined {
  return /"Company":"([^"]*)"/.exec(prompt)?.[1];
}

export function sizeReply(request: Request): string {
  return JSON.stringify({ Size: `size of ${companyIn(request)}` });
}
