import { t, tc } from "../../../../base/i18n";
import type { Draft } from "./draft";

const travellers = () => tc("input", "travellers");

const day = (id: string, name: string, description: string) => ({
  id,
  name,
  description,
  expectedOutcome: t("The morning, afternoon and evening, with transport, two meals and a choice for rain"),
  dependsOn: ["areas"],
  consumes: [travellers()],
});

export const hangzhouTrip = (): Draft => ({
  description: t("Plan three days in Hangzhou at an easy pace, with little doubling back and within the budget."),
  expectedOutcome: t("An itinerary to keep on a phone and follow"),
  summary: t(
    "Give each day an area, work out the days and where to stay side by side, then add up the cost and join it all.",
  ),
  assumptions: [
    t("Nothing is looked up: check prices, opening times and booking rules at the source"),
    t("The travellers are made up: describe your own"),
  ],
  inputs: {
    [travellers()]:
      t(`Two adults arrive at Hangzhou East by train on a Friday morning in April, and leave on Sunday evening.
The budget is 4,000 yuan, without the train.
They like scenery, tea and museums, eat nothing spicy, and walk at most 15,000 steps a day.`),
  },
  subtasks: [
    {
      id: "areas",
      name: t("Choose sights by area"),
      description: t(
        "Pick three or four in each of West Lake, Lingyin and Longjing, and the Grand Canal. A day's sights must lie along one route.",
      ),
      expectedOutcome: t("Three sets of sights, with how long each takes"),
      consumes: [travellers()],
    },
    day(
      "lake",
      t("Day 1: West Lake"),
      t("Drop off the bags and go round the lake, on foot and by boat. Leave time for the sunset."),
    ),
    day(
      "hills",
      t("Day 2: Lingyin and Longjing"),
      t("Reach Lingyin Temple before the crowds, then drink tea in a tea village. Allow for weekend traffic."),
    ),
    day(
      "canal",
      t("Day 3: the Grand Canal"),
      t("See the streets and museums around Gongchen Bridge. Leave time to fetch the bags and reach the station."),
    ),
    {
      id: "stay",
      name: t("Choose where to stay"),
      description: t("Compare two or three areas near the metro, and recommend one. Make up no hotel names."),
      expectedOutcome: t("One area, the reasons, and a rough price for a night"),
      dependsOn: ["areas"],
      consumes: [travellers()],
      complexity: "low",
    },
    {
      id: "bookings",
      name: t("List what to book"),
      description: t(
        "Find what may need a booking or a ticket in advance, with a reminder to check at the source before leaving.",
      ),
      expectedOutcome: t("A to-do list, in order"),
      dependsOn: ["lake", "hills", "canal"],
      complexity: "low",
    },
    {
      id: "budget",
      name: t("Add up the cost"),
      description: t(
        "Estimate lodging, meals, tickets and local transport. If it is over the budget, say what to cut first.",
      ),
      expectedOutcome: t("A table of costs, marked as estimates"),
      dependsOn: ["lake", "hills", "canal", "stay"],
      consumes: [travellers()],
    },
    {
      id: "itinerary",
      name: t("Write the itinerary"),
      description: t("Join the three days, the lodging, the costs and the bookings, with no repeats and no clashes."),
      expectedOutcome: t("A timetable for each day, then the costs and what to do before leaving"),
      dependsOn: ["bookings", "budget"],
      complexity: "high",
    },
  ],
});
