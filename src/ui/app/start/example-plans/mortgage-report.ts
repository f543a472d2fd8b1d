import { t } from "../../../../base/i18n";
import type { Draft, DraftSubtask } from "./draft";
import { frame, sectionTexts } from "./mortgage-text";

const sections = () =>
  [
    {
      id: "payment",
      name: t("Explain the payment"),
      section: t("How the payment is set"),
      description: t(
        "Give the payment formula, define its terms, and work it through for both loans. Say what follows from it, and which housing costs it leaves out. About 600 words.",
      ),
      expectedOutcome: t("A formula that readers can apply to their own loan"),
    },
    {
      id: "cost",
      name: t("Compare the costs"),
      section: t("What each loan costs"),
      description: t(
        "Compare payments and interest in a table. Separate the saving from the rate and from the term, then allow for moving early, inflation, fees and tax. About 600 words.",
      ),
      expectedOutcome: t("A table, and how to read its totals"),
    },
    {
      id: "equity",
      name: t("Trace the equity"),
      section: t("How fast you build equity"),
      description: t(
        "Show how each payment divides into interest and principal, and what is owed over time. Say why early equity matters, and its drawback. About 600 words.",
      ),
      expectedOutcome: t("Both balances, every five years"),
    },
    {
      id: "risk",
      name: t("Weigh the risks"),
      section: t("What the higher payment risks"),
      description: t(
        "Cover the income that each loan needs, what happens when income stops, and how hard each choice is to undo. About 600 words.",
      ),
      expectedOutcome: t("The risks of both loans, with a worked household budget"),
    },
    {
      id: "difference",
      name: t("Test the alternatives"),
      section: t("Overpaying or investing the difference"),
      description: t(
        "Compare paying extra on the longer loan with investing the difference, at equal monthly outlay. Give the return at which they break even. About 650 words.",
      ),
      expectedOutcome: t("Figures for both strategies, with their assumptions"),
    },
    {
      id: "decide",
      name: t("Guide the decision"),
      section: t("How to decide"),
      description: t(
        "Draw the decision as a flowchart, explain its questions, and apply it to three households. End with what to do before signing. About 650 words.",
      ),
      expectedOutcome: t("A diagram that leads every reader to one choice"),
    },
  ] as const;

const figures = (): DraftSubtask => ({
  id: "figures",
  name: t("Work out the figures"),
  description: t(
    "For both loans, compute the payment, the interest and balance over time, and the effect of paying extra or investing the difference.",
  ),
  expectedOutcome: t("One set of figures for every section to use"),
  outcome: t(`| | 30 years at 6.5% | 15 years at 5.75% |
| --- | ---: | ---: |
| Monthly payment | $1,896.20 | $2,491.23 |
| Interest in the first month | $1,625.00 | $1,437.50 |
| Interest after 1, 5 and 10 years | $19,401; $94,605; $181,873 | $16,911; $76,425; $128,586 |
| Total interest | $382,633 | $148,421 |
| Balance after 1, 5 and 10 years | $296,647; $280,833; $254,328 | $287,017; $226,952; $129,638 |
| Balance after 15, 20 and 25 years | $217,677; $166,996; $96,912 | None |

- Repaying in 15 years at 6.5% takes $2,613.32 a month, and $170,398 of interest.
- Paying $100, $250 or $595.03 extra ends the longer loan after 312, 262 or 196 months, with $321,639, $262,297 or $187,167 of interest.
- Investing the difference breaks even with the shorter loan at a return of about 7.75% a year.`),
});

function sectionSubtasks(): DraftSubtask[] {
  const texts = sectionTexts();
  return sections().map((subtask, _, all) => ({
    ...subtask,
    dependsOn: ["figures"],
    outOfScope: all.filter((other) => other !== subtask).map(({ section }) => section),
    outcome: texts[subtask.id].join("\n\n"),
  }));
}

export const mortgageReport = (): Draft => ({
  description: t(
    "Write a 4,000-word report for first-time buyers on choosing between a 15-year and a 30-year mortgage, with a table, the payment formula and a diagram.",
  ),
  summary: t("Settle the figures once, then write six sections side by side."),
  assumptions: [
    t("The readers are in the United States"),
    t("The example is a loan of $300,000, at a fixed 6.5% for 30 years or 5.75% for 15"),
  ],
  subtasks: [figures(), ...sectionSubtasks()],
  frame: frame(),
});
