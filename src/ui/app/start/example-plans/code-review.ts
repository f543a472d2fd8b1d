import { english } from "../../../../base/format-message";
import { t, tc } from "../../../../base/i18n";
import type { Draft } from "./draft";

const code = () => tc("input", "code");
const purpose = () => tc("input", "purpose");

export const codeReview = (): Draft => ({
  description: t("Review this change, and say whether it can be merged."),
  expectedOutcome: t("Approve or request changes, with the findings in order of severity"),
  summary: t("Scan for security flaws and check the style side by side, then trace the logic and give a verdict."),
  assumptions: [
    t("The code is read, not run"),
    t("The inputs are made up: paste your own code and its purpose over them"),
  ],
  inputs: {
    [purpose()]: t(
      "List the signed-in customer's orders, newest first, 20 to a page, with their total. Pages count from 1.",
    ),
    [code()]: english(`app.get("/orders", requireLogin, async (req, res) => {
  var page = req.query.page || 1;
  const customer_id = req.query.customer || req.user.id;
  const { rows } = await db.query(
    "SELECT * FROM orders WHERE customer_id = " + customer_id +
      " ORDER BY created_at LIMIT 20 OFFSET " + page * 20,
  );
  let t = 0;
  for (let i = 0; i <= rows.length; i++) t += rows[i].amount;
  console.log("orders", req.headers.authorization, rows);
  res.json({ orders: rows, total: t });
});`),
  },
  subtasks: [
    {
      id: "scan",
      name: t("Scan for security flaws"),
      description: t("Look for injection, missing access checks, leaked secrets and unchecked input."),
      expectedOutcome: t("Each flaw with its line, how it could be abused, and a fix"),
      consumes: [code()],
      persona: t("An application security engineer"),
      outOfScope: [t("Style"), t("Bugs that are no security risk")],
    },
    {
      id: "style",
      name: t("Check the style"),
      description: t("Look at naming, consistency, unexplained numbers and leftover debugging."),
      expectedOutcome: t("A short list, each item with its line and a rewrite"),
      consumes: [code()],
      complexity: "low",
      outOfScope: [t("Security"), t("Behaviour")],
    },
    {
      id: "logic",
      name: t("Trace the logic"),
      description: t(
        "Follow the code against its purpose, for usual, empty and boundary inputs. Repeat no earlier finding.",
      ),
      expectedOutcome: t("Each bug with an input that shows it, and a test that would catch it"),
      dependsOn: ["scan", "style"],
      consumes: [code(), purpose()],
      complexity: "high",
    },
    {
      id: "verdict",
      name: t("Give a verdict"),
      description: t(
        "Decide, and separate what blocks the merge from what is only advice. End with the corrected code.",
      ),
      expectedOutcome: t("A review that can be posted as it is"),
      dependsOn: ["logic"],
      consumes: [code(), purpose()],
    },
  ],
});
