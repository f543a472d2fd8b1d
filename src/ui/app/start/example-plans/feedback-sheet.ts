import { t, tc } from "../../../../base/i18n";
import { markdownTable } from "../../../../formats/rows/markdown-cells";
import type { Draft } from "./draft";

const products = () => [
  tc("product", "kettle"),
  tc("product", "desk lamp"),
  tc("product", "backpack"),
  tc("product", "blender"),
  tc("product", "swivel chair"),
  tc("product", "tent"),
  tc("product", "toaster"),
  tc("product", "bike lock"),
];

const labels = () => ({
  delivery: tc("feedback", "Delivery"),
  quality: tc("feedback", "Quality"),
  price: tc("feedback", "Price"),
  support: tc("feedback", "Support"),
  instructions: tc("feedback", "Instructions"),
  positive: tc("feedback", "Positive"),
  negative: tc("feedback", "Negative"),
  mixed: tc("feedback", "Mixed"),
});

/** Made-up comments, each with its topic and sentiment. The sheet has every one for every product. */
const commentsOn = (product: string) =>
  [
    [t("The {product} came a day early, and well packed.", { product }), "delivery", "positive"],
    [t("My {product} broke in the second week.", { product }), "quality", "negative"],
    [t("I paid half of what a shop asks for this {product}.", { product }), "price", "positive"],
    [t("Three emails about my {product}, and still no reply.", { product }), "support", "negative"],
    [
      t("The leaflet for the {product} has pictures and no words. I got there in the end.", { product }),
      "instructions",
      "mixed",
    ],
    [t("Nine days late, and the box of the {product} was soaked.", { product }), "delivery", "negative"],
    [t("A year of daily use, and the {product} is as good as new.", { product }), "quality", "positive"],
    [t("The {product} went on sale the day after I bought it.", { product }), "price", "negative"],
    [t("They replaced my {product} without a single question.", { product }), "support", "positive"],
    [t("The video guide had me using the {product} in two minutes.", { product }), "instructions", "positive"],
    [t("The {product} arrived fast, but was left out by the bins.", { product }), "delivery", "mixed"],
    [t("The {product} works well, though the finish scratches easily.", { product }), "quality", "mixed"],
    [t("Dear for a {product}, but I suppose you get what you pay for.", { product }), "price", "mixed"],
    [t("Forty minutes on hold, then someone sorted out my {product} at once.", { product }), "support", "mixed"],
    [t("The manual in the box is for a different {product}.", { product }), "instructions", "negative"],
    [t("Tracking says that my {product} was delivered. It was not.", { product }), "delivery", "negative"],
    [t("Sturdier than any {product} I have owned.", { product }), "quality", "positive"],
    [t("Fees at the checkout added a fifth to the price of the {product}.", { product }), "price", "negative"],
    [t("Someone rang me back about the {product} within the hour.", { product }), "support", "positive"],
    [
      t("I needed a magnifying glass to read how to look after the {product}.", { product }),
      "instructions",
      "negative",
    ],
    [t("The driver carried the {product} up four floors.", { product }), "delivery", "positive"],
    [t("Lovely: my second faulty {product} in a row.", { product }), "quality", "negative"],
    [t("I would happily have paid more for this {product}.", { product }), "price", "positive"],
    [t("I returned the {product} a month ago, and nobody can find my refund.", { product }), "support", "negative"],
    [t("Every step of setting up the {product} is numbered and clear.", { product }), "instructions", "positive"],
  ] as const;

/** The comments and the products both take turns. Their numbers share no factor, so no pair comes twice. */
function sheetRows() {
  const [byProduct, named] = [products().map(commentsOn), labels()];
  return Array.from(byProduct.flat().keys()).flatMap((index) => {
    const comments = byProduct[index % byProduct.length];
    const comment = comments?.[index % comments.length];
    if (!comment) return [];
    const [text, topic, sentiment] = comment;
    const date = new Date(Date.UTC(2026, 8, 1 + Math.floor(index / 7))).toISOString().slice(0, 10);
    return { given: [`${4001 + index}`, date, text], added: [named[topic], named[sentiment]] };
  });
}

export function feedbackSheet(): Draft {
  const sheet = t("feedback.xlsx");
  const columns = [tc("feedback", "Ticket"), tc("feedback", "Date"), tc("feedback", "Comment")];
  const newColumns = [tc("feedback", "Topic"), tc("feedback", "Sentiment")];
  const rows = sheetRows();
  return {
    description: t("For each comment in my sheet, add its topic and its sentiment."),
    expectedOutcome: t("The same sheet with two new columns"),
    summary: t("Label each of 200 made-up comments alone. To use your own sheet, attach it and choose it on the card."),
    attachedDocuments: [
      {
        name: sheet,
        text: [columns, ...rows.map(({ given }) => given)].map((cells) => `"${cells.join('","')}"`).join("\n"),
      },
    ],
    subtasks: [
      {
        id: "label",
        name: t("Label each comment"),
        description: t(
          "Topic is one of Delivery, Quality, Price, Support or Instructions: the one that the comment is most about. Sentiment is Positive, Negative or Mixed. Read sarcasm as it is meant.",
        ),
        expectedOutcome: t("One topic and one sentiment, spelt as above"),
        complexity: "low",
        forEach: { of: sheet, columns: newColumns },
        outcome: markdownTable([[...columns, ...newColumns], ...rows.map(({ given, added }) => [...given, ...added])]),
      },
    ],
  };
}
