import { markdownTable } from "../../../../formats/rows/markdown-cells";
import type { Draft } from "./draft";

const PRODUCTS = ["kettle", "desk lamp", "backpack", "blender", "swivel chair", "tent", "toaster", "bike lock"];

/** Made-up comments, each with its topic and sentiment. The sheet has every one for every product. */
const COMMENTS = [
  ["The PRODUCT came a day early, and well packed.", "Delivery", "Positive"],
  ["My PRODUCT broke in the second week.", "Quality", "Negative"],
  ["I paid half of what a shop asks for this PRODUCT.", "Price", "Positive"],
  ["Three emails about my PRODUCT, and still no reply.", "Support", "Negative"],
  ["The leaflet for the PRODUCT has pictures and no words. I got there in the end.", "Instructions", "Mixed"],
  ["Nine days late, and the box of the PRODUCT was soaked.", "Delivery", "Negative"],
  ["A year of daily use, and the PRODUCT is as good as new.", "Quality", "Positive"],
  ["The PRODUCT went on sale the day after I bought it.", "Price", "Negative"],
  ["They replaced my PRODUCT without a single question.", "Support", "Positive"],
  ["The video guide had me using the PRODUCT in two minutes.", "Instructions", "Positive"],
  ["The PRODUCT arrived fast, but was left out by the bins.", "Delivery", "Mixed"],
  ["The PRODUCT works well, though the finish scratches easily.", "Quality", "Mixed"],
  ["Dear for a PRODUCT, but I suppose you get what you pay for.", "Price", "Mixed"],
  ["Forty minutes on hold, then someone sorted out my PRODUCT at once.", "Support", "Mixed"],
  ["The manual in the box is for a different PRODUCT.", "Instructions", "Negative"],
  ["Tracking says that my PRODUCT was delivered. It was not.", "Delivery", "Negative"],
  ["Sturdier than any PRODUCT I have owned.", "Quality", "Positive"],
  ["Fees at the checkout added a fifth to the price of the PRODUCT.", "Price", "Negative"],
  ["Someone rang me back about the PRODUCT within the hour.", "Support", "Positive"],
  ["I needed a magnifying glass to read how to look after the PRODUCT.", "Instructions", "Negative"],
  ["The driver carried the PRODUCT up four floors.", "Delivery", "Positive"],
  ["Lovely: my second faulty PRODUCT in a row.", "Quality", "Negative"],
  ["I would happily have paid more for this PRODUCT.", "Price", "Positive"],
  ["I returned the PRODUCT a month ago, and nobody can find my refund.", "Support", "Negative"],
  ["Every step of setting up the PRODUCT is numbered and clear.", "Instructions", "Positive"],
] as const;

const rows = Array.from({ length: COMMENTS.length * PRODUCTS.length }, (_, index) => {
  const [comment, ...labels] = COMMENTS[index % COMMENTS.length] ?? COMMENTS[0];
  const product = PRODUCTS[index % PRODUCTS.length] ?? "";
  const date = new Date(Date.UTC(2026, 8, 1 + Math.floor(index / 7))).toISOString().slice(0, 10);
  return { given: [`${4001 + index}`, date, comment.replace("PRODUCT", product)], labels };
});

const SHEET = "feedback.xlsx";
const COLUMNS = ["Ticket", "Date", "Comment"];
const NEW_COLUMNS = ["Topic", "Sentiment"];

export const feedbackSheet: Draft = {
  description: "For each comment in my sheet, add its topic and its sentiment.",
  expectedOutcome: "The same sheet with two new columns",
  summary: "Label each of 200 made-up comments alone. To use your own sheet, attach it and choose it on the card.",
  attachedDocuments: [
    {
      name: SHEET,
      text: [COLUMNS, ...rows.map(({ given }) => given)].map((cells) => `"${cells.join('","')}"`).join("\n"),
    },
  ],
  subtasks: [
    {
      id: "label",
      name: "Label each comment",
      description:
        "Topic is one of Delivery, Quality, Price, Support or Instructions: the one that the comment is most about. Sentiment is Positive, Negative or Mixed. Read sarcasm as it is meant.",
      expectedOutcome: "One topic and one sentiment, spelt as above",
      complexity: "low",
      forEach: { of: SHEET, columns: NEW_COLUMNS },
      outcome: markdownTable([[...COLUMNS, ...NEW_COLUMNS], ...rows.map(({ given, labels }) => [...given, ...labels])]),
    },
  ],
};
