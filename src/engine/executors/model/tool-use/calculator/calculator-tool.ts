import { msg } from "../../../../../base/messages";
import { CALCULATOR, CALCULATOR_PROVIDER } from "../../../../journal/tool-calls/calls";
import type { EngineTool, Tool } from "../tool";

export const calculatorTool: EngineTool = {
  name: CALCULATOR,
  description: msg(
    "Does exact arithmetic, and totals, counts or averages a whole table of any length, with filters and groups. For any subtask that must work out figures, such as costs, totals or percentages.",
  ),
  parameters: {
    type: "object",
    properties: {
      expression: {
        type: "string",
        description:
          'Such as "1200.5 * (1 + 7%) ^ 3", or over a table "sum([Units] * [Unit price]); count()". Separate several with ";". Has + - * / ^, sum, count, average, median, min, max, round(x, places), floor, ceil, abs, mod, sqrt, ln, exp and if(test, a, b).',
      },
      table: { type: "string", description: "The table's name, if you have several." },
      where: {
        type: "string",
        description:
          "Which rows to use, such as [Region] = 'West' and [Date] >= '2026-01-01'. Has = != < <= > >=, and, or, not(test) and contains([Column], 'text').",
      },
      group_by: {
        type: "array",
        items: { type: "string" },
        description: 'For a result per group, such as ["Region"] or ["left([Date], 7)"].',
      },
    },
    required: ["expression"],
  },
  provider: CALCULATOR_PROVIDER,
  async call(input, scope) {
    const [{ calculate }, { tablesGivenTo }] = await Promise.all([import("./calculate"), import("./given-tables")]);
    return calculate(input, tablesGivenTo(scope));
  },
};

/** False for a user's tool of the same name. An MCP server can be called anything, but its tools are never harmless. */
export function isBuiltInCalculator({ name, provider, harmless }: Tool): boolean {
  return name === CALCULATOR && provider === CALCULATOR_PROVIDER && harmless === true;
}
