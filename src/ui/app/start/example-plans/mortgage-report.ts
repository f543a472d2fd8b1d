import type { Draft, DraftSubtask } from "./draft";

const SECTIONS = [
  {
    id: "payment",
    name: "Explain the payment",
    section: "How the payment is set",
    description:
      "Give the payment formula, define its terms, and work it through for both loans. Say what follows from it, and which housing costs it leaves out. About 600 words.",
    expectedOutcome: "A formula that readers can apply to their own loan",
  },
  {
    id: "cost",
    name: "Compare the costs",
    section: "What each loan costs",
    description:
      "Compare payments and interest in a table. Separate the saving from the rate and from the term, then allow for moving early, inflation, fees and tax. About 600 words.",
    expectedOutcome: "A table, and how to read its totals",
  },
  {
    id: "equity",
    name: "Trace the equity",
    section: "How fast you build equity",
    description:
      "Show how each payment divides into interest and principal, and what is owed over time. Say why early equity matters, and its drawback. About 600 words.",
    expectedOutcome: "Both balances, every five years",
  },
  {
    id: "risk",
    name: "Weigh the risks",
    section: "What the higher payment risks",
    description:
      "Cover the income that each loan needs, what happens when income stops, and how hard each choice is to undo. About 600 words.",
    expectedOutcome: "The risks of both loans, with a worked household budget",
  },
  {
    id: "difference",
    name: "Test the alternatives",
    section: "Overpaying or investing the difference",
    description:
      "Compare paying extra on the longer loan with investing the difference, at equal monthly outlay. Give the return at which they break even. About 650 words.",
    expectedOutcome: "Figures for both strategies, with their assumptions",
  },
  {
    id: "decide",
    name: "Guide the decision",
    section: "How to decide",
    description:
      "Draw the decision as a flowchart, explain its questions, and apply it to three households. End with what to do before signing. About 650 words.",
    expectedOutcome: "A diagram that leads every reader to one choice",
  },
];

const FIGURES: DraftSubtask = {
  id: "figures",
  name: "Work out the figures",
  description:
    "For both loans, compute the payment, the interest and balance over time, and the effect of paying extra or investing the difference.",
  expectedOutcome: "One set of figures for every section to use",
  outcome: `| | 30 years at 6.5% | 15 years at 5.75% |
| --- | ---: | ---: |
| Monthly payment | $1,896.20 | $2,491.23 |
| Interest in the first month | $1,625.00 | $1,437.50 |
| Interest after 1, 5 and 10 years | $19,401; $94,605; $181,873 | $16,911; $76,425; $128,586 |
| Total interest | $382,633 | $148,421 |
| Balance after 1, 5 and 10 years | $296,647; $280,833; $254,328 | $287,017; $226,952; $129,638 |
| Balance after 15, 20 and 25 years | $217,677; $166,996; $96,912 | None |

- Repaying in 15 years at 6.5% takes $2,613.32 a month, and $170,398 of interest.
- Paying $100, $250 or $595.03 extra ends the longer loan after 312, 262 or 196 months, with $321,639, $262,297 or $187,167 of interest.
- Investing the difference breaks even with the shorter loan at a return of about 7.75% a year.`,
};

export const mortgageReport: Draft = {
  description:
    "Write a 4,000-word report for first-time buyers on choosing between a 15-year and a 30-year mortgage, with a table, the payment formula and a diagram.",
  summary: "Settle the figures once, then write six sections side by side.",
  assumptions: [
    "The readers are in the United States",
    "The example is a loan of $300,000, at a fixed 6.5% for 30 years or 5.75% for 15",
  ],
  subtasks: [
    FIGURES,
    ...SECTIONS.map((subtask) => ({
      ...subtask,
      dependsOn: [FIGURES.id],
      outOfScope: SECTIONS.filter((other) => other !== subtask).map(({ section }) => section),
    })),
  ],
  loadAnswer: async () => (await import("./mortgage-report.md?raw")).default,
};
