import { t } from "../../../../base/i18n";
import type { Draft, DraftSubtask } from "./draft";

const chores = (): DraftSubtask[] => [
  {
    id: "date",
    name: t("Fix the moving day"),
    description: t("Confirm when you get the new keys and when the old home must be empty. Give notice if you rent."),
    expectedOutcome: t("Both dates, in writing"),
    complexity: "low",
  },
  {
    id: "sort",
    name: t("Sort what you own"),
    description: t("Go room by room: keep, sell, give away or recycle. Measure large furniture against the new doors."),
    expectedOutcome: t("A list of what is coming"),
    complexity: "high",
  },
  {
    id: "utilities",
    name: t("Move the utilities"),
    description: t("Book power, water and internet for the new home, and end them at the old. Internet takes longest."),
    expectedOutcome: t("A start date and a reference for each"),
    dependsOn: ["date"],
  },
  {
    id: "movers",
    name: t("Book the movers"),
    description: t(
      "Get three quotes from your list. Ask what their insurance covers, and arrange parking at both ends.",
    ),
    expectedOutcome: t("The firm, the price and the time of arrival"),
    dependsOn: ["date", "sort"],
  },
  {
    id: "pack",
    name: t("Pack"),
    description: t("Label boxes by room. Keep documents, medicine, chargers and a first night's things with you."),
    expectedOutcome: t("The number of boxes for each room"),
    dependsOn: ["sort"],
    complexity: "high",
  },
  {
    id: "move",
    name: t("Make the move"),
    description: t("Photograph the meters at both homes. Count the boxes in and out, and note damage before you sign."),
    expectedOutcome: t("Meter readings, and anything lost or broken"),
    dependsOn: ["utilities", "movers", "pack"],
    complexity: "high",
  },
  {
    id: "keys",
    name: t("Hand back the old home"),
    description: t("Clean it, photograph every room and return all the keys."),
    expectedOutcome: t("A receipt for the keys, and when any deposit is due"),
    dependsOn: ["move"],
  },
  {
    id: "address",
    name: t("Change your address"),
    description: t("Redirect the post. Tell the bank, employer, insurers, doctor, school and tax office."),
    expectedOutcome: t("Who has been told"),
    dependsOn: ["move"],
  },
  {
    id: "settle",
    name: t("Settle the last bills"),
    description: t(
      "Check the final bills against your meter readings, and chase the deposit and any claim for damage.",
    ),
    expectedOutcome: t("What the move cost, and anything still owed"),
    dependsOn: ["keys", "address"],
    complexity: "low",
  },
];

export const houseMove = (): Draft => ({
  description: t("Move house with nothing lost, nothing paid twice and the internet working on the first night."),
  summary: t("People do every step. Open a card whose turn it is, note what came of it and mark it done."),
  assumptions: [t("A local move, with hired movers")],
  subtasks: chores().map((chore) => ({ ...chore, assignee: "human" })),
});
